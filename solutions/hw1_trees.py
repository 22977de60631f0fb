"""Reference solutions for hw1_trees. A function's signature and docstring are the task."""

from collections.abc import Callable

import numpy as np

from grovekit import Array, Node, Split, tree_thresholds


def gini(y: Array) -> float:
    """The Gini impurity 2p(1 - p), where p is the share of ones in `y`.

    `y` has shape (n,) and holds 0.0 and 1.0. An empty `y` has impurity 0.
    """
    ### BEGIN SOLUTION
    if len(y) == 0:
        return 0.0
    p = float(y.sum()) / len(y)
    return 2 * p * (1 - p)
    ### END SOLUTION


def entropy(y: Array) -> float:
    """The entropy -p log2(p) - (1 - p) log2(1 - p) in bits, p being the share of ones in `y`.

    `y` has shape (n,) and holds 0.0 and 1.0. A pure or empty `y` has entropy 0.
    """
    ### BEGIN SOLUTION
    if len(y) == 0:
        return 0.0
    p = float(y.sum()) / len(y)
    return float(sum(-share * np.log2(share) for share in (p, 1 - p) if share > 0))
    ### END SOLUTION


def misclassification(y: Array) -> float:
    """The error rate min(p, 1 - p) of predicting the majority, p being the share of ones in `y`.

    `y` has shape (n,) and holds 0.0 and 1.0. An empty `y` gives 0.
    """
    ### BEGIN SOLUTION
    if len(y) == 0:
        return 0.0
    p = float(y.sum()) / len(y)
    return min(p, 1 - p)
    ### END SOLUTION


def variance(y: Array) -> float:
    """The mean squared deviation of `y` from its mean (divisor n, not n - 1).

    `y` has shape (n,) and holds any real numbers. An empty `y` gives 0.
    """
    ### BEGIN SOLUTION
    if len(y) == 0:
        return 0.0
    deviations = y - y.sum() / len(y)
    return float(deviations @ deviations) / len(y)
    ### END SOLUTION


def split_gain(y: Array, goes_left: Array, criterion: Callable[[Array], float]) -> float:
    """The impurity of `y` minus the size-weighted mean impurity of its two children.

    `y` has shape (n,), n >= 1. The boolean array `goes_left`, shape (n,), marks the left
    child's rows. `criterion` is an impurity function such as `gini`. A side may be empty.
    """
    ### BEGIN SOLUTION
    left, right = y[goes_left], y[~goes_left]
    children = (len(left) * criterion(left) + len(right) * criterion(right)) / len(y)
    return criterion(y) - children
    ### END SOLUTION


def gain_ratio(y: Array, goes_left: Array) -> float:
    """The split's entropy gain divided by the entropy, in bits, of the two branch sizes.

    `y` holds 0.0 and 1.0, and `goes_left` is as in `split_gain`. If a side is empty, return 0.
    """
    ### BEGIN SOLUTION
    split_information = entropy(goes_left.astype(float))
    if split_information == 0:
        return 0.0
    return split_gain(y, goes_left, entropy) / split_information
    ### END SOLUTION


def best_split(
    X: Array, y: Array, criterion: Callable[[Array], float], min_leaf: int = 1
) -> Split | None:
    """The admissible `Split(feature, threshold, gain)` of largest `split_gain`, or None.

    `X` has shape (n, d) and `y` shape (n,). Feature j's candidates are
    `tree_thresholds(X[:, j])`, and a row goes left when `X[i, j] <= threshold`. A candidate is
    admissible when each side has at least `min_leaf` rows. Return the candidate itself as the
    threshold. Return None if all of `y` is equal, or no admissible candidate has a gain above 0.

    Ties: any candidate within 1e-9 * max(1, best gain) of the best gain is right. If the best
    gain is that close to 0 (and `y` is not all equal), both it and None are right.
    """
    ### BEGIN SOLUTION
    if np.all(y == y[0]):
        return None
    splits = []
    for feature in range(X.shape[1]):
        x = X[:, feature]
        for threshold in tree_thresholds(x):
            goes_left = x <= threshold
            if min_leaf <= np.count_nonzero(goes_left) <= len(y) - min_leaf:
                splits.append(Split(feature, float(threshold), split_gain(y, goes_left, criterion)))
    # Gains that are equal on paper differ in their last bits, so compare with a tolerance.
    best = max((split.gain for split in splits), default=0.0)
    if best <= 1e-9:
        return None
    return next(split for split in splits if split.gain >= best - 1e-9 * max(1, best))
    ### END SOLUTION


def grow_tree(
    X: Array,
    y: Array,
    criterion: Callable[[Array], float],
    max_depth: int,
    min_leaf: int = 1,
    min_gain: float = 0.0,
) -> Node:
    """The root `Node` of the tree that splits each node's own rows by `best_split`.

    Every node, inner ones too, holds the mean of its rows' `y` as its `value`. Depth counts
    splits: `max_depth=0` gives a leaf and 1 a stump. A node is a leaf at the depth limit, when
    its `y` is all equal, or when no admissible split has a gain above `min_gain` (>= 0).

    Ties are as in `best_split`, with `min_gain` in the place of 0.
    """
    ### BEGIN SOLUTION
    node = Node(float(y.mean()))
    split = best_split(X, y, criterion, min_leaf) if max_depth > 0 else None
    if split is None:
        return node
    feature, threshold, gain = split
    if gain <= min_gain + 1e-9:
        return node
    left = X[:, feature] <= threshold
    node.feature, node.threshold = feature, threshold
    node.left = grow_tree(X[left], y[left], criterion, max_depth - 1, min_leaf, min_gain)
    node.right = grow_tree(X[~left], y[~left], criterion, max_depth - 1, min_leaf, min_gain)
    return node
    ### END SOLUTION


def decision_path(tree: Node, x: Array) -> list[tuple[int, float, bool]]:
    """The `(feature, threshold, went_left)` of each split that row `x` meets, from the root down.

    `x` has shape (d,), and goes left when `x[feature] <= threshold`. If `tree` is a leaf, the
    list is empty.
    """
    ### BEGIN SOLUTION
    path = []
    node = tree
    while not node.is_leaf:
        went_left = bool(x[node.feature] <= node.threshold)
        path.append((node.feature, node.threshold, went_left))
        node = node.left if went_left else node.right
    return path
    ### END SOLUTION


def feature_importances(
    tree: Node, X: Array, y: Array, criterion: Callable[[Array], float]
) -> Array:
    """Each feature's share of the impurity that `tree` removes, shape (d,).

    `tree` was grown on `X`, shape (n, d), and `y`. Each split credits its feature with the
    number of rows in its node times its `split_gain` on those rows. Scale the credits to
    total 1; if they total 0, return zeros.
    """
    ### BEGIN SOLUTION
    credits = np.zeros(X.shape[1])

    def visit(node: Node, X: Array, y: Array) -> None:
        if node.is_leaf:
            return
        left = X[:, node.feature] <= node.threshold
        credits[node.feature] += len(y) * split_gain(y, left, criterion)
        visit(node.left, X[left], y[left])
        visit(node.right, X[~left], y[~left])

    visit(tree, X, y)
    total = float(credits.sum())
    return credits / total if total > 0 else credits
    ### END SOLUTION


def fit_bagging(
    X: Array, y: Array, n_trees: int, max_depth: int, min_leaf: int, rng: np.random.Generator
) -> list[Node]:
    """A list of `n_trees` trees from `grow_tree` with `gini`, each on its own bootstrap sample.

    For each tree in turn, draw its rows with one call of `rng.integers(0, n, n)`, n being the
    number of rows in `X`. Draw nothing else. Ties are as in `grow_tree`.
    """
    ### BEGIN SOLUTION
    trees = []
    for _ in range(n_trees):
        rows = rng.integers(0, len(y), len(y))
        trees.append(grow_tree(X[rows], y[rows], gini, max_depth, min_leaf))
    return trees
    ### END SOLUTION


def majority_vote(trees: list[Node], X: Array) -> Array:
    """The class, 0 or 1, that the `trees` (one or more) elect for each row of `X`, shape (n,).

    A tree votes 1 when its prediction is above 0.5. The result is 1 when more than half of
    the trees vote 1, so an even split gives 0.
    """
    ### BEGIN SOLUTION
    votes = np.array([tree.predict(X) > 0.5 for tree in trees])
    return np.where(votes.sum(axis=0) > len(trees) / 2, 1.0, 0.0)
    ### END SOLUTION
