"""A right solution in whole-array operations, with `argmax` and no tie tolerance."""

import numpy as np

from grovekit import Node


def scores(sides, lam):
    return sides[..., 0] ** 2 / (sides[..., 1] + lam)


def gains(left, total, lam, min_leaf):
    """Minus infinity where a side is too small."""
    with np.errstate(all="ignore"):
        gain = scores(left, lam) + scores(total - left, lam) - scores(total, lam)
    return np.where(np.minimum(left[..., 2], total[2] - left[..., 2]) >= min_leaf, gain, -np.inf)


def exact_split(x, g, h, lam, min_leaf):
    values, bins = np.unique(x, return_inverse=True)
    left = np.column_stack([np.bincount(bins, w).cumsum() for w in (g, h, None)])
    gain = gains(left, left[-1], lam, min_leaf)
    best = gain.argmax()
    return (values[best], gain[best]) if gain[best] > 0 else None


def bin_edges(x, max_bins):
    values = np.unique(x[np.isfinite(x)])
    if values.size <= max_bins:
        return values[:-1]
    return np.unique(np.nanpercentile(x, np.linspace(0, 100, max_bins + 1)[1:-1]))


def bin_values(x, edges):
    return (x[:, None] > edges).sum(axis=1) + np.isnan(x) * (edges.size + 1)


def build_histogram(bins, g, h, n_bins):
    histogram = np.zeros((n_bins, 3))
    np.add.at(histogram, bins, np.c_[g, h, np.ones_like(g)])
    return histogram


def sibling_histogram(parent, child):
    return np.subtract(parent, child)


def best_histogram_split(histogram, lam, min_leaf):
    below = histogram[:-1].cumsum(axis=0)
    gain = gains(np.array([below, below + histogram[-1]]), histogram.sum(axis=0), lam, min_leaf)
    way, last = np.unravel_index(gain.argmax(), gain.shape)
    return (last, way == 1, gain[way, last]) if gain[way, last] > 1e-12 else None


def grow_histogram_tree(X, g, h, max_depth, max_bins, lam=1.0, min_leaf=5):
    edges = [bin_edges(x, max_bins) for x in X.T]
    binned = np.array([*map(bin_values, X.T, edges, strict=True)])

    def grow(inside, depth):
        value = -(g @ inside) / (h @ inside + lam)
        histograms = (
            build_histogram(bins[inside], g[inside], h[inside], cuts.size + 2)
            for bins, cuts in zip(binned, edges, strict=True)
        )
        splits = [best_histogram_split(one, lam, min_leaf) for one in histograms] if depth else []
        if not any(splits):
            return Node(value)
        j = np.argmax([split[2] if split else 0 for split in splits])
        last, missing_left, _ = splits[j]
        left = (binned[j] <= last) | (np.isnan(X[:, j]) & missing_left)
        children = grow(inside & left, depth - 1), grow(inside & ~left, depth - 1)
        return Node(value, j, np.r_[edges[j], np.inf][last], *children, missing_left)

    return grow(np.ones(len(X), bool), max_depth)


def surrogate_split(X, feature, threshold):
    best = None
    for j in np.delete(np.arange(X.shape[1]), feature):
        given, x = X[~np.isnan(X[:, feature] + X[:, j])][:, [feature, j]].T
        cuts = np.unique(x)[:-1]
        if cuts.size:
            same = ((x <= cuts[:, None]) == (given <= threshold)).mean(axis=1)
            k = np.abs(same - 0.5).argmax()
            if best is None or max(same[k], 1 - same[k]) > best[3]:
                best = j, cuts[k], same[k] < 0.5, max(same[k], 1 - same[k])
    return best
