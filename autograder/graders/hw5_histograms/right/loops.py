"""A right solution as a beginner would write it: plain loops, plain tuples, no tie tolerance."""

import math

import numpy as np

from grovekit import Node


def gain_of(g_left, h_left, g_total, h_total, lam):
    left = g_left**2 / (h_left + lam)
    right = (g_total - g_left) ** 2 / (h_total - h_left + lam)
    return left + right - g_total**2 / (h_total + lam)


def exact_split(x, g, h, lam, min_leaf):
    n = len(x)
    order = sorted(range(n), key=lambda i: x[i])
    g_total, h_total = sum(g), sum(h)
    g_left = h_left = 0.0
    best, best_gain = None, 0.0
    for k in range(n - 1):
        i = order[k]
        g_left += g[i]
        h_left += h[i]
        if x[i] == x[order[k + 1]] or k + 1 < min_leaf or n - k - 1 < min_leaf:
            continue
        gain = gain_of(g_left, h_left, g_total, h_total, lam)
        if gain > best_gain:
            best, best_gain = (x[i], gain), gain
    return best


def bin_edges(x, max_bins):
    present = [value for value in x if not math.isnan(value)]
    distinct = sorted(set(present))
    if len(distinct) <= max_bins:
        return np.array(distinct[:-1])
    edges = []
    for k in range(1, max_bins):
        edge = np.quantile(present, k / max_bins)
        if edge not in edges:
            edges.append(edge)
    return np.array(edges)


def bin_values(x, edges):
    bins = []
    for value in x:
        if math.isnan(value):
            bins.append(len(edges) + 1)
        else:
            b = 0
            while b < len(edges) and value > edges[b]:
                b += 1
            bins.append(b)
    return np.array(bins)


def build_histogram(bins, g, h, n_bins):
    histogram = np.zeros((n_bins, 3))
    for i in range(len(bins)):
        histogram[bins[i], 0] += g[i]
        histogram[bins[i], 1] += h[i]
        histogram[bins[i], 2] += 1
    return histogram


def sibling_histogram(parent, child):
    sibling = np.zeros((len(parent), 3))
    for b in range(len(parent)):
        for column in range(3):
            sibling[b, column] = parent[b, column] - child[b, column]
    return sibling


def best_histogram_split(histogram, lam, min_leaf):
    g_total, h_total, n = sum(histogram[:, 0]), sum(histogram[:, 1]), sum(histogram[:, 2])
    g_below = h_below = n_below = 0.0
    best, best_gain = None, 0.0
    for b in range(len(histogram) - 1):
        g_below += histogram[b, 0]
        h_below += histogram[b, 1]
        n_below += histogram[b, 2]
        for missing_left in (True, False):
            g_left, h_left, n_left = g_below, h_below, n_below
            if missing_left:
                g_left += histogram[-1, 0]
                h_left += histogram[-1, 1]
                n_left += histogram[-1, 2]
            if n_left < min_leaf or n - n_left < min_leaf:
                continue
            gain = gain_of(g_left, h_left, g_total, h_total, lam)
            if gain > best_gain:
                best, best_gain = (b, missing_left, gain), gain
    return best


def grow_histogram_tree(X, g, h, max_depth, max_bins, lam=1.0, min_leaf=5):
    edges, bins = [], []
    for j in range(X.shape[1]):
        edges.append(bin_edges(X[:, j], max_bins))
        bins.append(bin_values(X[:, j], edges[j]))

    def grow(rows, depth):
        value = -sum(g[rows]) / (sum(h[rows]) + lam)
        if depth == max_depth:
            return Node(value)
        best, best_gain = None, 0.0
        for j in range(X.shape[1]):
            histogram = build_histogram(bins[j][rows], g[rows], h[rows], len(edges[j]) + 2)
            split = best_histogram_split(histogram, lam, min_leaf)
            if split is not None and split[2] > best_gain:
                best, best_gain = (j, split[0], split[1]), split[2]
        if best is None:
            return Node(value)
        j, b, missing_left = best
        threshold = edges[j][b] if b < len(edges[j]) else math.inf
        left, right = [], []
        for i in rows:
            if X[i, j] <= threshold or (missing_left and math.isnan(X[i, j])):
                left.append(i)
            else:
                right.append(i)
        return Node(
            value, j, threshold, grow(left, depth + 1), grow(right, depth + 1), missing_left
        )

    return grow(list(range(len(X))), 0)


def surrogate_split(X, feature, threshold):
    best = None
    for j in range(X.shape[1]):
        if j == feature:
            continue
        pairs = []
        for row in X:
            if not math.isnan(row[feature]) and not math.isnan(row[j]):
                pairs.append((row[j], row[feature] <= threshold))
        for cut in sorted({value for value, _ in pairs})[:-1]:
            same = 0
            for value, goes_left in pairs:
                if (value <= cut) == goes_left:
                    same += 1
            for flipped, count in ((False, same), (True, len(pairs) - same)):
                if best is None or count / len(pairs) > best[3]:
                    best = (j, cut, flipped, count / len(pairs))
    return best
