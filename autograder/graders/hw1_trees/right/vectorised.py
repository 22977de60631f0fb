"""A right solution on whole arrays: other formulas, NumPy result types, the last of any tie."""

import numpy as np

from grovekit import Node, tree_thresholds


def shares(y):
    return np.unique(y, return_counts=True)[1] / max(len(y), 1)


def gini(y):
    return np.array(1 - np.square(shares(y)).sum() if len(y) else 0.0)


def entropy(y):
    p = shares(y)
    return -(p @ np.log(p)) / np.log(2)


def misclassification(y):
    return 0.5 - abs(np.mean(y) - 0.5) if len(y) else 0


def variance(y):
    return np.mean(y**2) - np.mean(y) ** 2 if len(y) else 0


def split_gain(y, goes_left, criterion):
    weight, parent = goes_left.mean(), criterion(y)
    falls = parent - np.array([criterion(y[goes_left]), criterion(y[~goes_left])])
    return falls @ [weight, 1 - weight]


def gain_ratio(y, goes_left):
    if goes_left.all() or not goes_left.any():
        return False
    return split_gain(y, goes_left, entropy) / entropy(goes_left)


def gains_of_cuts(y, sizes, criterion):
    """The gain of sending the first rows of `y` left, for each of `sizes`."""
    if criterion not in (gini, variance):
        return np.array([split_gain(y, np.arange(len(y)) < size, criterion) for size in sizes])
    # The variance removed is that between the two means, and gini is twice the variance.
    between = np.cumsum(y - y.mean())[sizes - 1] ** 2 / (sizes * (len(y) - sizes))
    return 2 * between if criterion is gini else between


def best_split(X, y, criterion, min_leaf=1):
    tables = []
    for feature, x in enumerate(X.T):
        order, thresholds = np.argsort(x), tree_thresholds(x)
        sizes = np.searchsorted(x[order], thresholds, side="right")
        keep = np.minimum(sizes, len(y) - sizes) >= min_leaf
        gains = gains_of_cuts(y[order], sizes[keep], criterion)
        tables.append(np.column_stack([np.full(len(gains), feature), thresholds[keep], gains]))
    features, thresholds, gains = np.concatenate(tables).T
    best = gains.max(initial=0)
    if np.ptp(y) == 0 or best <= 1e-12:
        return None
    last = np.flatnonzero(gains >= best - 1e-9 * max(1, best))[-1]
    return [np.int64(features[last]), thresholds[last], gains[last]]


def grow_tree(X, y, criterion, max_depth, min_leaf=1, min_gain=0.0):
    split = best_split(X, y, criterion, min_leaf) if max_depth else None
    if split is None or not split[2] > min_gain:
        return Node(y.mean())
    left = X[:, split[0]] <= split[1]
    children = [
        grow_tree(X[side], y[side], criterion, max_depth - 1, min_leaf, min_gain)
        for side in (left, ~left)
    ]
    return Node(np.array(y.mean()), *split[:2], *children)


def decision_path(tree, x):
    steps = []
    while tree.feature is not None:
        steps.append([tree.feature, tree.threshold, x[tree.feature] <= tree.threshold])
        tree = tree.left if steps[-1][2] else tree.right
    return tuple(steps)


def feature_importances(tree, X, y, criterion):
    def credits(node, here):
        if node.is_leaf:
            return np.zeros(X.shape[1])
        left = here & (X[:, node.feature] <= node.threshold)
        right = here & ~left
        whole, *parts = (rows.mean() * criterion(y[rows]) for rows in (here, left, right))
        own = np.eye(X.shape[1])[node.feature] * (whole - sum(parts))
        return own + credits(node.left, left) + credits(node.right, right)

    totals = credits(tree, np.ones(len(y), bool))
    return totals / (totals.sum() or 1)


def fit_bagging(X, y, n_trees, max_depth, min_leaf, rng):
    samples = [np.sort(rng.integers(len(y), size=len(y))) for _ in range(n_trees)]
    return tuple(grow_tree(X[rows], y[rows], gini, max_depth, min_leaf) for rows in samples)


def majority_vote(trees, X):
    return np.mean([tree.predict(X) > 0.5 for tree in trees], axis=0) > 0.5
