"""hw1_trees, for those who prefer an editor. The lesson is in hw1_trees.ipynb.

Replace each `raise NotImplementedError()` with your code. Use NumPy and the standard library
only, and leave a function's arguments unchanged. `pytest hw1_trees.py` runs the public
checks; the hidden checks go further. Written answers go in the notebook.
"""

from collections.abc import Callable

import numpy as np

from grovekit import (
    ANY,
    Array,
    Ensemble,
    Fold,
    Node,
    Split,
    boosting_thresholds,
    check,
    example,
    tree_thresholds,
)


def gini(y: Array) -> float:
    """The Gini impurity 2p(1 - p), where p is the share of ones in `y`.

    `y` has shape (n,) and holds 0.0 and 1.0. An empty `y` has impurity 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_gini() -> None:
    check(
        "gini",
        example(np.array([0.0, 1.0, 1.0, 1.0]), gives=0.375),
        example(np.array([1.0, 1.0]), gives=0.0),
        example(np.array([]), gives=0.0),
        # Do not round the result.
        example(np.array([0.0] * 14 + [1.0]), gives=28 / 225),
    )


def entropy(y: Array) -> float:
    """The entropy -p log2(p) - (1 - p) log2(1 - p) in bits, p being the share of ones in `y`.

    `y` has shape (n,) and holds 0.0 and 1.0. A pure or empty `y` has entropy 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_entropy() -> None:
    check(
        "entropy",
        example(np.array([0.0, 1.0, 1.0, 1.0]), gives=0.8112781),
        example(np.array([0.0, 1.0]), gives=1.0),
        example(np.array([0.0, 0.0, 0.0]), gives=0.0),
        example(np.array([]), gives=0.0),
        # Do not round the result.
        example(np.array([0.0] * 20 + [1.0]), gives=0.27619543),
    )


def misclassification(y: Array) -> float:
    """The error rate min(p, 1 - p) of predicting the majority, p being the share of ones in `y`.

    `y` has shape (n,) and holds 0.0 and 1.0. An empty `y` gives 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_misclassification() -> None:
    check(
        "misclassification",
        example(np.array([0.0, 1.0, 1.0, 1.0]), gives=0.25),
        example(np.array([0.0, 0.0, 1.0, 0.0, 0.0]), gives=0.2),
        example(np.array([]), gives=0.0),
        # Do not round the result.
        example(np.array([1.0, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]), gives=1 / 14),
        # A pure node.
        example(np.array([1.0, 1.0]), gives=0.0),
    )


def variance(y: Array) -> float:
    """The mean squared deviation of `y` from its mean (divisor n, not n - 1).

    `y` has shape (n,) and holds any real numbers. An empty `y` gives 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_variance() -> None:
    check(
        "variance",
        example(np.array([1.0, 2.0, 6.0]), gives=14 / 3),
        example(np.array([-2.5]), gives=0.0),
        example(np.array([]), gives=0.0),
        # Fractional targets of both signs, one of them repeated.
        example(
            np.array([0.25, -0.5, 0.25, 0.75, 0.5, -0.25, 0.125]),
            gives=0.15497449,
        ),
    )


def split_gain(y: Array, goes_left: Array, criterion: Callable[[Array], float]) -> float:
    """The impurity of `y` minus the size-weighted mean impurity of its two children.

    `y` has shape (n,), n >= 1. The boolean array `goes_left`, shape (n,), marks the left
    child's rows. `criterion` is an impurity function such as `gini`. A side may be empty.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_split_gain() -> None:
    check(
        "split_gain",
        example(
            np.array([0.0, 0.0, 1.0, 0.0, 1.0]),
            np.array([True, True, False, False, False]),
            gini,
            gives=16 / 75,
        ),
        example(
            np.array([1.0, 6.0, 2.0]), np.array([True, False, True]), variance,
            gives=4.5,
        ),
        example(np.array([0.0, 1.0]), np.array([True, True]), gini, gives=0.0),
        # Both children are mixed, and they differ in size.
        example(
            np.array([1.0, 0, 0, 1, 1, 0, 1]),
            np.array([True, False, True, False, True, False, True]), entropy,
            gives=0.12808528,
        ),
        # Fractional targets of both signs.
        example(
            np.array([-0.75, -0.25, 1.75]), np.array([True, True, False]), variance,
            gives=1.125,
        ),
    )


def gain_ratio(y: Array, goes_left: Array) -> float:
    """The split's entropy gain divided by the entropy, in bits, of the two branch sizes.

    `y` holds 0.0 and 1.0, and `goes_left` is as in `split_gain`. If a side is empty, return 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_gain_ratio() -> None:
    check(
        "gain_ratio",
        example(
            np.array([0.0, 0.0, 1.0, 1.0]), np.array([True, False, False, False]),
            gives=0.3836885,
        ),
        example(np.array([0.0, 1.0, 1.0]), np.array([True, False, False]), gives=1.0),
        example(np.array([0.0, 1.0]), np.array([False, False]), gives=0.0),
        # Both children are mixed, and the left one is the larger.
        example(
            np.array([1.0, 0, 0, 1, 1, 1, 0]),
            np.array([True, True, False, True, False, True, True]),
            gives=0.0069257,
        ),
    )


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
    # YOUR CODE HERE
    raise NotImplementedError()


def test_best_split() -> None:
    check(
        "best_split",
        example(
            np.array([[1.0, 7.0], [2.0, 7.0], [3.0, 7.0], [4.0, 9.0], [5.0, 7.0]]),
            np.array([0.0, 0.0, 1.0, 0.0, 1.0]),
            gini,
            gives=Split(0, 2.0, 16 / 75),
        ),
        example(
            np.array([[1.0, 4.0], [2.0, 8.0], [3.0, 5.0]]),
            np.array([1.0, 6.0, 2.0]),
            variance,
            gives=Split(1, 5.0, 4.5),
        ),
        # Cutting off the first row would gain more, but is not admissible.
        example(
            np.array([[1.0], [2.0], [3.0], [4.0], [5.0]]),
            np.array([1.0, 0.0, 0.0, 0.0, 0.0]),
            gini,
            2,
            gives=Split(0, 2.0, 0.12),
        ),
        example(np.array([[1.0], [2.0]]), np.array([1.0, 1.0]), gini, gives=None),
        # The last of three features wins, and min_leaf holds on the right side too.
        example(
            np.array([
                [4, 7, 0.5], [4, 0.5, 2.5], [4, 4, -1.5], [0.5, 4, 0.5],
                [0.5, 0.5, 2.5], [5, 7, 4], [7, 6, -1.5],
            ]),
            np.array([0.0, 0, 0, 1, 0, 0, 1]), entropy, 3,
            gives=Split(2, 0.5, 0.291692),
        ),
        # Fractional targets of both signs.
        example(
            np.array([[-1.5], [-0.5], [2.0]]), np.array([-0.75, -0.25, 1.75]),
            variance,
            gives=Split(0, -0.5, 1.125),
        ),
    )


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
    # YOUR CODE HERE
    raise NotImplementedError()


def test_grow_tree() -> None:
    check(
        "grow_tree",
        example(
            np.array([[1.0, 7.0], [2.0, 7.0], [3.0, 7.0], [4.0, 9.0], [5.0, 7.0]]),
            np.array([0.0, 0.0, 1.0, 0.0, 1.0]), gini, 5,
            gives=Node(
                0.4, 0, 2.0,
                Node(0.0),
                Node(2 / 3, 1, 7.0, Node(1.0), Node(0.0)),
            ),
        ),
        # A stump: max_depth is 1.
        example(
            np.array([[1.0], [2.0], [3.0]]),
            np.array([1.0, 2.0, 6.0]),
            variance,
            1,
            gives=Node(3.0, 0, 2.0, Node(1.5), Node(6.0)),
        ),
        # With min_leaf 2, neither child can be split again.
        example(
            np.array([[1.0], [2.0], [3.0], [4.0], [5.0]]),
            np.array([1.0, 0.0, 0.0, 0.0, 0.0]),
            gini,
            5,
            2,
            gives=Node(0.2, 0, 2.0, Node(0.5), Node(0.0)),
        ),
        # With min_gain 1, the root's gain of 4.5 is enough, but its left child's 0.25
        # is not.
        example(
            np.array([[1.0], [2.0], [3.0]]),
            np.array([1.0, 2.0, 6.0]),
            variance,
            5,
            1,
            1.0,
            gives=Node(3.0, 0, 2.0, Node(1.5), Node(6.0)),
        ),
        # Both children split again, and then max_depth 2 stops the tree.
        example(
            np.array([
                [2.5, 6], [1.5, 2.5], [2.5, 6], [1.5, 5], [2.5, 5], [7, 5], [7, 0.5],
                [2.5, 7],
            ]),
            np.array([-6.0, 8, 5, 3, 7, -3, -2, -2]), variance, 2,
            gives=Node(
                1.25, 0, 1.5,
                Node(5.5, 1, 2.5, Node(8.0), Node(3.0)),
                Node(-1 / 6, 0, 2.5, Node(1.0), Node(-2.5)),
            ),
        ),
        # min_leaf 2 holds below the root, on both sides.
        example(
            np.array([
                [1.5, 5], [0.5, 8], [3, 6], [4, 5], [6, 8], [6, 8], [1.5, 7], [6, 6],
                [6, 8], [6, 4],
            ]),
            np.array([2.0, -1, -3, 3, 7, 6, 2, -1, -5, 2]), variance, 4, 2,
            gives=Node(
                1.2, 0, 3.0,
                Node(0.0, 1, 6.0, Node(-0.5), Node(0.5)),
                Node(2.0, 1, 6.0, Node(4 / 3), Node(8 / 3)),
            ),
        ),
        # The criterion and min_gain 0.2 hold at every level.
        example(
            np.array([
                [6, 7], [6, 0.5], [2.5, 7], [3, 8], [0.5, -1.5], [2.5, 0.5], [4, 0.5],
                [3, 8], [4, 0.5], [4, 1.5],
            ]),
            np.array([0.0, 1, 1, 0, 1, 1, 1, 0, 0, 1]), entropy, 4, 1, 0.2,
            gives=Node(
                0.6, 1, 7.0,
                Node(
                    0.75, 0, 2.5,
                    Node(1.0),
                    Node(0.6, 1, 1.5, Node(0.75), Node(0.0)),
                ),
                Node(0.0),
            ),
        ),
        # Fractional targets of both signs.
        example(
            np.array([[-1.5], [-0.5], [2.0]]), np.array([-0.75, -0.25, 1.75]),
            variance, 1,
            gives=Node(0.25, 0, -0.5, Node(-0.5), Node(1.75)),
        ),
    )


def decision_path(tree: Node, x: Array) -> list[tuple[int, float, bool]]:
    """The `(feature, threshold, went_left)` of each split that row `x` meets, from the root down.

    `x` has shape (d,), and goes left when `x[feature] <= threshold`. If `tree` is a leaf, the
    list is empty.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_decision_path() -> None:
    check(
        "decision_path",
        example(
            Node(0.4, 0, 2.0, Node(0.0), Node(2 / 3, 1, 7.0, Node(1.0), Node(0.0))),
            np.array([4.0, 7.0]),
            gives=[(0, 2.0, False), (1, 7.0, True)],
        ),
        example(
            Node(0.4, 0, 2.0, Node(0.0), Node(2 / 3, 1, 7.0, Node(1.0), Node(0.0))),
            np.array([1.0, 9.0]),
            gives=[(0, 2.0, True)],
        ),
        example(Node(0.4), np.array([4.0, 7.0]), gives=[]),
        # Left, right, left: three levels down, past splits that the row never meets.
        example(
            Node(
                0.5, 2, -0.5,
                Node(
                    0.4, 0, 1 / 6,
                    Node(0.0),
                    Node(0.6, 2, -2.5, Node(1.0), Node(0.0)),
                ),
                Node(0.7, 1, 4.0, Node(1.0), Node(0.0)),
            ),
            np.array([0.25, 9.0, -3.0]),
            gives=[(2, -0.5, True), (0, 1 / 6, False), (2, -2.5, True)],
        ),
    )


def feature_importances(
    tree: Node, X: Array, y: Array, criterion: Callable[[Array], float]
) -> Array:
    """Each feature's share of the impurity that `tree` removes, shape (d,).

    `tree` was grown on `X`, shape (n, d), and `y`. Each split credits its feature with the
    number of rows in its node times its `split_gain` on those rows. Scale the credits to
    total 1; if they total 0, return zeros.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_feature_importances() -> None:
    check(
        "feature_importances",
        example(
            Node(0.4, 0, 2.0, Node(0.0), Node(2 / 3, 1, 7.0, Node(1.0), Node(0.0))),
            np.array([[1.0, 7.0], [2.0, 7.0], [3.0, 7.0], [4.0, 9.0], [5.0, 7.0]]),
            np.array([0.0, 0.0, 1.0, 0.0, 1.0]),
            gini,
            gives=np.array([4 / 9, 5 / 9]),
        ),
        example(
            Node(3.0, 1, 5.0, Node(1.5), Node(6.0)),
            np.array([[1.0, 4.0], [2.0, 8.0], [3.0, 5.0]]),
            np.array([1.0, 6.0, 2.0]),
            variance,
            gives=np.array([0.0, 1.0]),
        ),
        example(
            Node(0.5),
            np.array([[1.0, 7.0], [2.0, 9.0]]),
            np.array([0.0, 1.0]),
            gini,
            gives=np.array([0.0, 0.0]),
        ),
        # Splits on both sides of the root. Feature 0 earns credit twice.
        example(
            Node(
                0.625, 2, 2.5,
                Node(1 / 3, 1, 6.0, Node(0.0), Node(1.0)),
                Node(0.8, 0, 0.5, Node(1.0), Node(0.5, 0, 3.0, Node(0.0), Node(1.0))),
            ),
            np.array([
                [8, 6, 6], [3, 7, 7], [-1.5, 2.5, 7], [0.5, 7, 7], [3, 8, -1.5],
                [4, 6, 2.5], [0.5, 2.5, 7], [0.5, 2.5, -1.5],
            ]),
            np.array([1.0, 0, 1, 1, 1, 0, 1, 0]), entropy,
            gives=np.array([0.47274621, 0.3608012, 0.16645258]),
        ),
        # Fractional targets of both signs.
        example(
            Node(0.25, 0, -0.5, Node(-0.5, 1, 0.5, Node(-0.75), Node(-0.25)), Node(1.75)),
            np.array([[-1.5, 0.5], [-0.5, 1], [2, 0.5]]),
            np.array([-0.75, -0.25, 1.75]), variance,
            gives=np.array([27 / 28, 1 / 28]),
        ),
    )


def fit_bagging(
    X: Array, y: Array, n_trees: int, max_depth: int, min_leaf: int, rng: np.random.Generator
) -> list[Node]:
    """A list of `n_trees` trees from `grow_tree` with `gini`, each on its own bootstrap sample.

    For each tree in turn, draw its rows with one call of `rng.integers(0, n, n)`, n being the
    number of rows in `X`. Draw nothing else. Ties are as in `grow_tree`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_fit_bagging() -> None:
    check(
        "fit_bagging",
        example(
            # Two trees, with max_depth 3 and min_leaf 1.
            np.array([[1.0], [2.0], [3.0], [4.0]]),
            np.array([0.0, 0.0, 1.0, 1.0]),
            2,
            3,
            1,
            np.random.default_rng(0),
            gives=[Node(0.75, 0, 2.0, Node(0.0), Node(1.0)), Node(0.0)],
        ),
        # One tree with min_leaf 2: no cut divides the sample's 4, 3, 3, 2 evenly.
        example(
            np.array([[1.0], [2.0], [3.0], [4.0]]),
            np.array([0.0, 0.0, 1.0, 1.0]),
            1,
            3,
            2,
            np.random.default_rng(0),
            gives=[Node(0.75)],
        ),
        # Another generator gives other samples. max_depth 1 stops the second tree.
        example(
            np.array([
                [8, 6], [1.5, 8], [6, 6], [2.5, 2.5], [0.5, 0.5], [3, 6], [6, 6],
                [1.5, 5],
            ]),
            np.array([1.0, 0, 1, 1, 0, 0, 0, 0]), 2, 1, 1, np.random.default_rng(7),
            gives=[Node(0.0), Node(0.625, 0, 1.5, Node(0.0), Node(5 / 7))],
        ),
        # Three trees, each with max_depth 2 and min_leaf 2.
        example(
            np.array([
                [-1.5, 8], [6, 8], [5, 1.5], [-1.5, -1.5], [5, 1.5], [8, 1.5], [8, 6],
                [8, -1.5], [3, 1.5],
            ]),
            np.array([0.0, 0, 0, 1, 0, 0, 1, 1, 0]), 3, 2, 2,
            np.random.default_rng(18),
            gives=[
                Node(
                    4 / 9, 1, -1.5,
                    Node(1.0),
                    Node(1 / 6, 0, 5.0, Node(0.0), Node(0.5)),
                ),
                Node(
                    1 / 3, 1, 1.5,
                    Node(1 / 7, 0, 5.0, Node(0.0), Node(0.2)),
                    Node(1.0),
                ),
                Node(
                    5 / 9, 0, 6.0,
                    Node(0.25, 0, 3.0, Node(0.5), Node(0.0)),
                    Node(0.8, 1, 1.5, Node(0.5), Node(1.0)),
                ),
            ],
        ),
    )


def majority_vote(trees: list[Node], X: Array) -> Array:
    """The class, 0 or 1, that the `trees` (one or more) elect for each row of `X`, shape (n,).

    A tree votes 1 when its prediction is above 0.5. The result is 1 when more than half of
    the trees vote 1, so an even split gives 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_majority_vote() -> None:
    check(
        "majority_vote",
        example(
            [Node(0.6), Node(0.6), Node(0.0)],
            np.array([[1.0]]),
            gives=np.array([1.0]),
        ),
        # The first row gets one vote of two, which is not a majority.
        example(
            [Node(0.5, 0, 2.0, Node(0.0), Node(1.0)), Node(0.9)],
            np.array([[1.0], [3.0], [4.0]]),
            gives=np.array([0.0, 1.0, 1.0]),
        ),
        example([Node(0.5)], np.array([[1.0]]), gives=np.array([0.0])),
        # Votes count, not confidence: the rows get 1, 2, 3 and 2 votes of four.
        example(
            [
                Node(0.5, 0, 1.5, Node(0.4), Node(0.9)),
                Node(0.5, 1, 0.5, Node(0.4), Node(0.55)),
                Node(0.5, 0, 2.5, Node(0.95), Node(0.2)),
                Node(0.45),
            ],
            np.array([[1.0, 0], [2, 0], [2, 1], [3, 1]]),
            gives=np.array([0.0, 0.0, 1.0, 0.0]),
        ),
    )
