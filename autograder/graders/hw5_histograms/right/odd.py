"""A right solution that takes the last of every tie, splits on a gain of 0 where it may, sums
from the right, and returns lists, 0-d arrays and 0 or 1 for booleans."""

import bisect
import math
from itertools import accumulate

import numpy as np

from grovekit import Node


def fall(left, right, lam):
    """The gain as the fall in the second-order loss, from the leaf values."""

    def loss(G, H):
        w = -G / (H + lam + 1e-15)
        return 2 * G * w + (H + lam) * w * w

    return loss(left[0] + right[0], left[1] + right[1]) - loss(*left[:2]) - loss(*right[:2])


def exact_split(x, g, h, lam, min_leaf):
    order = np.argsort(-x)
    falling = x[order]
    right = np.array([g[order].cumsum(), h[order].cumsum()])
    gains = fall(right[:, -1:] - right, right, lam)
    sizes = np.arange(min_leaf, len(x) - min_leaf + 1)
    sizes = sizes[falling[sizes] != falling[sizes - 1]]
    if not (len(sizes) and g.any()):
        return None
    size = sizes[gains[sizes - 1].argmax()]
    return [np.array(falling[size]), gains[size - 1]] if gains[size - 1] > -1e-12 else None


def bin_edges(x, max_bins):
    values = sorted(v for v in x.tolist() if v == v)
    if len(set(values)) <= max_bins:
        return sorted(set(values))[:-1]
    edges = set()
    for k in range(1, max_bins):
        i, rest = divmod(k * (len(values) - 1), max_bins)
        edges.add((1 - rest / max_bins) * values[i] + rest / max_bins * values[i + 1])
    return tuple(sorted(edges))


def bin_values(x, edges):
    return [len(edges) + 1 if v != v else bisect.bisect_left(edges, v) for v in x]


def build_histogram(bins, g, h, n_bins):
    members = [np.equal(bins, b) for b in range(n_bins)]
    return [(math.fsum(g[rows]), math.fsum(h[rows]), int(rows.sum())) for rows in members]


def sibling_histogram(parent, child):
    return (-(np.array(child) - parent)).tolist()


def best_histogram_split(histogram, lam, min_leaf):
    *ordinary, missing = histogram = np.array(histogram, dtype=float)
    if not histogram[:, 0].any():
        return None
    above = [*accumulate(reversed(ordinary), initial=np.zeros(3))]
    found = []
    for b in range(len(ordinary)):
        for missing_left in (0, 1):
            right = above[len(ordinary) - 1 - b] + (1 - missing_left) * missing
            left = above[-1] + missing - right
            if min(left[2], right[2]) >= min_leaf:
                found.append((round(fall(left, right, lam), 11), missing_left, b))
    gain, missing_left, b = max(found, default=(-1, 0, 0))
    return [b, missing_left, np.array(gain)] if gain >= 0 else None


def grow_histogram_tree(X, g, h, max_depth, max_bins, lam=1.0, min_leaf=5):
    edges = [bin_edges(x, max_bins) for x in X.T]
    root = Node(0)
    queue = [(root, X, g, h, 0)]
    for node, X, g, h, depth in queue:
        node.value = np.array(math.fsum(-g) / (lam + math.fsum(h)))
        splits = []
        for j, cuts in enumerate(edges if depth < max_depth else []):
            histogram = build_histogram(bin_values(X[:, j], cuts), g, h, len(cuts) + 2)
            if split := best_histogram_split(histogram, lam, min_leaf):
                splits.append((float(split[2]), j, [*cuts, math.inf][split[0]], split[1]))
        if splits:
            _, node.feature, node.threshold, node.missing_left = max(splits)
            node.left, node.right = Node(0), Node(0)
            x = X[:, node.feature]
            right = np.where(x != x, not node.missing_left, x > node.threshold)
            for child, rows in ((node.right, right), (node.left, ~right)):
                queue.append((child, X[rows], g[rows], h[rows], depth + 1))
    return root


def surrogate_split(X, feature, threshold):
    found = []
    for j in set(range(X.shape[1])) - {feature}:
        pairs = sorted((b, a > threshold) for a, b in X[:, [feature, j]].tolist() if a + b == a + b)
        wrong = sum(not goes_right for _, goes_right in pairs)
        for i, (value, goes_right) in enumerate(pairs[:-1]):
            wrong += 1 if goes_right else -1
            if value < pairs[i + 1][0]:
                found += (1 - wrong / len(pairs), j, value, 0), (wrong / len(pairs), j, value, 1)
    if not found:
        return None
    agreement, *split = max(found)
    return [*split, agreement]
