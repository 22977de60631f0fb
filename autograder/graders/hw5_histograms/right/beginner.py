"""A beginner's loops, written from the docstrings alone and with no thought for speed."""

import math

import numpy as np

from grovekit import Node


def exact_split(x, g, h, lam, min_leaf):
    rows = sorted(zip(x, g, h, strict=False))
    G = sum(g)
    H = sum(h)
    a = b = 0
    best = None
    for i in range(len(rows) - 1):
        a += rows[i][1]
        b += rows[i][2]
        if rows[i][0] == rows[i + 1][0] or i + 1 < min_leaf or len(rows) - i - 1 < min_leaf:
            continue
        gain = a**2 / (b + lam) + (G - a) ** 2 / (H - b + lam) - G**2 / (H + lam)
        if gain > 0 and (best is None or gain > best[1]):
            best = (rows[i][0], gain)
    return best


def bin_edges(x, max_bins):
    v = [a for a in x if not math.isnan(a)]
    if len(set(v)) <= max_bins:
        return np.array(sorted(set(v))[:-1])
    return np.array(sorted({np.quantile(v, k / max_bins) for k in range(1, max_bins)}))


def bin_values(x, edges):
    out = []
    for v in x:
        if math.isnan(v):
            out.append(len(edges) + 1)
        else:
            out.append(sum(1 for e in edges if e < v))
    return np.array(out, dtype=int)


def build_histogram(bins, g, h, n_bins):
    out = np.zeros((n_bins, 3))
    for b in range(n_bins):
        for i in range(len(bins)):
            if bins[i] == b:
                out[b][0] += g[i]
                out[b][1] += h[i]
                out[b][2] += 1
    return out


def sibling_histogram(parent, child):
    return np.array([[parent[b][k] - child[b][k] for k in range(3)] for b in range(len(parent))])


def best_histogram_split(histogram, lam, min_leaf):
    best = None
    n = len(histogram)
    for b in range(n - 1):
        for ml in [False, True]:
            L = [0, 0, 0]
            R = [0, 0, 0]
            for i in range(n):
                side = L if (i <= b or (i == n - 1 and ml)) else R
                for k in range(3):
                    side[k] += histogram[i][k]
            if L[2] < min_leaf or R[2] < min_leaf:
                continue
            gain = (
                L[0] ** 2 / (L[1] + lam)
                + R[0] ** 2 / (R[1] + lam)
                - (L[0] + R[0]) ** 2 / (L[1] + R[1] + lam)
            )
            if gain > 0 and (best is None or gain > best[2]):
                best = (b, ml, gain)
    return best


def grow(X, g, h, depth, edges, lam, min_leaf):
    v = -sum(g) / (sum(h) + lam)
    if depth == 0:
        return Node(v)
    best = None
    for j in range(X.shape[1]):
        s = best_histogram_split(
            build_histogram(bin_values(X[:, j], edges[j]), g, h, len(edges[j]) + 2), lam, min_leaf
        )
        if s is not None and (best is None or s[2] > best[2]):
            best = s
            f = j
    if best is None:
        return Node(v)
    t = edges[f][best[0]] if best[0] < len(edges[f]) else math.inf
    left = [i for i in range(len(g)) if X[i, f] <= t or (math.isnan(X[i, f]) and best[1])]
    right = [i for i in range(len(g)) if i not in left]
    return Node(
        v,
        f,
        t,
        grow(X[left], g[left], h[left], depth - 1, edges, lam, min_leaf),
        grow(X[right], g[right], h[right], depth - 1, edges, lam, min_leaf),
        best[1],
    )


def grow_histogram_tree(X, g, h, max_depth, max_bins, lam=1.0, min_leaf=5):
    return grow(
        X, g, h, max_depth, [bin_edges(X[:, j], max_bins) for j in range(X.shape[1])], lam, min_leaf
    )


def surrogate_split(X, feature, threshold):
    best = None
    for j in range(X.shape[1]):
        if j == feature:
            continue
        rows = [row for row in X if not math.isnan(row[j]) and not math.isnan(row[feature])]
        for t in sorted({row[j] for row in rows})[:-1]:
            for flip in [False, True]:
                k = 0
                for row in rows:
                    if ((row[j] <= t) != flip) == (row[feature] <= threshold):
                        k += 1
                if best is None or k / len(rows) > best[3]:
                    best = (j, t, flip, k / len(rows))
    return best
