"""Reference solutions for hw2_pruning. A function's signature and docstring are the task."""

from collections.abc import Callable, Sequence

import numpy as np

from grovekit import Array, Fold, Node


def squared_cost(y: Array) -> float:
    """The sum (not the mean) of the squared deviations of `y` from its mean.

    `y` has shape (n,) and holds any real numbers. An empty `y` costs 0.
    """
    ### BEGIN SOLUTION
    if len(y) == 0:
        return 0.0
    deviations = y - y.sum() / len(y)
    return float(deviations @ deviations)
    ### END SOLUTION


def error_cost(y: Array) -> float:
    """The number (not the share) of rows of `y` that are outside its majority class.

    `y` has shape (n,) and holds 0.0 and 1.0. If the classes are equally large, either counts
    as the majority. An empty `y` costs 0.
    """
    ### BEGIN SOLUTION
    ones = float(y.sum())
    return min(ones, len(y) - ones)
    ### END SOLUTION


def count_leaves(tree: Node) -> int:
    """The number of leaves of `tree`. A tree that is only a leaf has 1."""
    ### BEGIN SOLUTION
    if tree.is_leaf:
        return 1
    return count_leaves(tree.left) + count_leaves(tree.right)
    ### END SOLUTION


def cost_complexity(
    tree: Node, X: Array, y: Array, alpha: float, cost: Callable[[Array], float]
) -> float:
    """The sum over the leaves of `cost(y of the leaf's rows)`, plus `alpha` (>= 0) per leaf.

    `tree` was grown on `X`, shape (n, d), and `y`, shape (n,). A row goes left when
    `x[feature] <= threshold`. `cost` is a function such as `squared_cost` or `error_cost`.
    """
    ### BEGIN SOLUTION
    if tree.is_leaf:
        return cost(y) + alpha
    goes_left = X[:, tree.feature] <= tree.threshold
    left = cost_complexity(tree.left, X[goes_left], y[goes_left], alpha, cost)
    right = cost_complexity(tree.right, X[~goes_left], y[~goes_left], alpha, cost)
    return left + right
    ### END SOLUTION


def prune(tree: Node, X: Array, y: Array, alpha: float, cost: Callable[[Array], float]) -> Node:
    """The subtree of least `cost_complexity`, and the smallest such subtree if several tie.

    The arguments are as in `cost_complexity`. A subtree is `tree` with any of its nodes
    collapsed into leaves. A collapsed node keeps its own `value`, and its `feature` is None.
    Leave `tree` unchanged; the result may share nodes with it.

    Ties: when the costs are whole numbers and `alpha` is a multiple of 1/4, the arithmetic is
    exact, and a tie must collapse. Other ties, within 1e-9, may go either way.
    """
    ### BEGIN SOLUTION

    def best(node: Node, X: Array, y: Array) -> tuple[Node, float]:
        """The best subtree that starts at `node`, and its cost-complexity."""
        as_leaf = cost(y) + alpha
        if node.is_leaf:
            return Node(node.value), as_leaf
        goes_left = X[:, node.feature] <= node.threshold
        left, left_total = best(node.left, X[goes_left], y[goes_left])
        right, right_total = best(node.right, X[~goes_left], y[~goes_left])
        as_branch = left_total + right_total
        # Totals that are equal on paper differ in their last bits, so allow a little.
        if as_leaf <= as_branch + 1e-10:
            return Node(node.value), as_leaf
        return Node(node.value, node.feature, node.threshold, left, right), as_branch

    return best(tree, X, y)[0]
    ### END SOLUTION


def pruning_path(
    tree: Node, X: Array, y: Array, cost: Callable[[Array], float]
) -> list[tuple[float, int]]:
    """The `(alpha, leaves)` at which the tree from `prune` shrinks, as alpha grows from 0.

    The arguments are as in `cost_complexity`. The first entry is `(0.0, leaves at alpha 0)`,
    which may be fewer than `tree` has. Then comes each alpha at which the pruned tree shrinks,
    ascending, with the number of leaves from there on. The last entry has 1 leaf, so a tree
    that is only a leaf gives `[(0.0, 1)]`. Leave `tree` unchanged.

    Entries whose alphas are within 1e-9 count as one, with the first alpha and the last count.
    """
    ### BEGIN SOLUTION
    # A node's place is the turns that lead to it, such as "LRL". Noting the places that have
    # collapsed leaves the tree itself untouched.
    collapsed: set[str] = set()
    links: list[tuple[float, str]] = []

    def measure(node: Node, place: str, X: Array, y: Array) -> tuple[float, int]:
        """The cost and leaves of what is left of a branch. Lists its critical alphas in `links`."""
        if node.is_leaf or place in collapsed:
            return cost(y), 1
        goes_left = X[:, node.feature] <= node.threshold
        left_cost, left_leaves = measure(node.left, place + "L", X[goes_left], y[goes_left])
        right_cost, right_leaves = measure(node.right, place + "R", X[~goes_left], y[~goes_left])
        branch_cost, leaves = left_cost + right_cost, left_leaves + right_leaves
        links.append(((cost(y) - branch_cost) / (leaves - 1), place))
        return branch_cost, leaves

    path = [(0.0, measure(tree, "", X, y)[1])]
    while links:
        alpha, weakest = min(links)
        collapsed.add(weakest)
        links.clear()
        if alpha <= path[-1][0] + 1e-9:
            alpha = path.pop()[0]
        path.append((alpha, measure(tree, "", X, y)[1]))
    return path
    ### END SOLUTION


def choose_alpha(
    folds: Sequence[Fold], alphas: Sequence[float], cost: Callable[[Array], float]
) -> float:
    """The one of `alphas` whose pruned trees misclassify the fewest validation rows in total.

    There is at least one fold and one alpha, and `alphas` may come in any order. Each fold's
    `tree` is pruned with `cost` on its `X_train` and `y_train`, and judged on its `X_valid` and
    `y_valid`; folds may differ in size. Labels are 0.0 and 1.0, and a prediction above 0.5
    means class 1. If several alphas tie, return the largest. Leave the folds unchanged.

    No alpha sits on a tie that `prune` may settle either way.
    """
    ### BEGIN SOLUTION

    def mistakes(alpha: float) -> int:
        total = 0
        for fold in folds:
            pruned = prune(fold.tree, fold.X_train, fold.y_train, alpha, cost)
            total += int(np.sum((pruned.predict(fold.X_valid) > 0.5) != fold.y_valid))
        return total

    # `min` keeps the first of equals, so the largest alpha goes first.
    return min(sorted(alphas, reverse=True), key=mistakes)
    ### END SOLUTION
