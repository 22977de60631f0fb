"""hw2_pruning, for those who prefer an editor. The lesson is in hw2_pruning.ipynb.

Replace each `raise NotImplementedError()` with your code. Use NumPy and the standard library
only, and leave a function's arguments unchanged. `pytest hw2_pruning.py` runs the public
checks; the hidden checks go further. Written answers go in the notebook.
"""

from collections.abc import Callable, Sequence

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


def squared_cost(y: Array) -> float:
    """The sum (not the mean) of the squared deviations of `y` from its mean.

    `y` has shape (n,) and holds any real numbers. An empty `y` costs 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_squared_cost() -> None:
    check(
        "squared_cost",
        example(np.array([1.0, 1.0, 1.0, 0.0]), gives=0.75),
        example(np.array([-1.0, 2.0, 5.0]), gives=18.0),
        example(np.array([]), gives=0.0),
        # Do not round the result.
        example(
            np.array([0.25, -0.125, 0.25, 0.5, 0.125, 0.0, 0.125]),
            gives=27 / 112,
        ),
    )


def error_cost(y: Array) -> float:
    """The number (not the share) of rows of `y` that are outside its majority class.

    `y` has shape (n,) and holds 0.0 and 1.0. If the classes are equally large, either counts
    as the majority. An empty `y` costs 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_error_cost() -> None:
    check(
        "error_cost",
        example(np.array([1.0, 1.0, 1.0, 0.0]), gives=1),
        example(np.array([0.0, 1.0, 0.0, 1.0, 0.0]), gives=2),
        example(np.array([]), gives=0),
        # A pure node, and an even one.
        example(np.array([1.0, 1.0, 1.0]), gives=0),
        example(np.array([0.0, 1, 1, 0, 1, 0]), gives=3),
    )


def count_leaves(tree: Node) -> int:
    """The number of leaves of `tree`. A tree that is only a leaf has 1."""
    # YOUR CODE HERE
    raise NotImplementedError()


def test_count_leaves() -> None:
    check(
        "count_leaves",
        example(
            Node(0.375, 0, 4.0, Node(0.0), Node(0.75, 0, 7.0, Node(1.0), Node(0.0))),
            gives=3,
        ),
        example(Node(0.375, 0, 4.0, Node(0.0), Node(0.75)), gives=2),
        example(Node(0.375), gives=1),
        # Both sides branch, and the left one goes deeper. Leaves of equal value each
        # count.
        example(
            Node(
                0.5, 0, 4.0,
                Node(0.4, 1, 2.0, Node(0.5, 0, 1.0, Node(0.0), Node(1.0)), Node(0.0)),
                Node(0.6, 1, 3.0, Node(1.0), Node(0.0)),
            ),
            gives=5,
        ),
    )


def cost_complexity(
    tree: Node, X: Array, y: Array, alpha: float, cost: Callable[[Array], float]
) -> float:
    """The sum over the leaves of `cost(y of the leaf's rows)`, plus `alpha` (>= 0) per leaf.

    `tree` was grown on `X`, shape (n, d), and `y`, shape (n,). A row goes left when
    `x[feature] <= threshold`. `cost` is a function such as `squared_cost` or `error_cost`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_cost_complexity() -> None:
    check(
        "cost_complexity",
        example(
            Node(0.375, 0, 4.0, Node(0.0), Node(0.75)),
            np.arange(1.0, 9.0)[:, None],
            np.array([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0]),
            1.5,
            error_cost,
            gives=4.0,
        ),
        example(
            Node(0.375, 0, 4.0, Node(0.0), Node(0.75, 0, 7.0, Node(1.0), Node(0.0))),
            np.arange(1.0, 9.0)[:, None],
            np.array([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0]),
            1.5,
            error_cost,
            gives=4.5,
        ),
        # A regression tree that splits on the second feature.
        example(
            Node(4.0, 1, 2.0, Node(2.0), Node(8.0)),
            np.array([[0.0, 1.0], [0.0, 3.0], [0.0, 2.0]]),
            np.array([1.0, 8.0, 3.0]),
            0.25,
            squared_cost,
            gives=2.5,
        ),
        # Both sides branch, and alpha is paid for each of the four leaves.
        example(
            Node(
                31 / 6, 1, 6.0,
                Node(7.25, 0, 2.5, Node(6.0), Node(8.5)),
                Node(2 / 3, 0, 4.0, Node(-0.5), Node(3.0)),
            ),
            np.array([[2.5, 7], [2.5, 6], [4, 7], [7, 8], [4, 4], [4, 6], [1.5, 4]]),
            np.array([-1.0, 6, 0, 3, 8, 9, 6]), 1 / 3, squared_cost,
            gives=7 / 3,
        ),
        # The given cost is used at every leaf, on both sides.
        example(
            Node(0.5, 0, 2.5, Node(1 / 3), Node(2 / 3)),
            np.array([[1.0], [2], [2.5], [3], [4], [5]]),
            np.array([0.0, 1, 0, 1, 0, 1]), 0.1, error_cost,
            gives=2.2,
        ),
        # A tree that is only a leaf. Do not round.
        example(
            Node(0.25),
            np.array([[1.0], [2.0]]), np.array([0.125, 0.375]), 1 / 12, squared_cost,
            gives=11 / 96,
        ),
        # Fractional targets of both signs.
        example(
            Node(0.25, 0, -0.5, Node(-0.5), Node(1.75)),
            np.array([[-1.5], [-0.5], [2.0]]), np.array([-0.75, -0.25, 1.75]),
            0.5, squared_cost,
            gives=1.125,
        ),
    )


def prune(tree: Node, X: Array, y: Array, alpha: float, cost: Callable[[Array], float]) -> Node:
    """The subtree of least `cost_complexity`, and the smallest such subtree if several tie.

    The arguments are as in `cost_complexity`. A subtree is `tree` with any of its nodes
    collapsed into leaves. A collapsed node keeps its own `value`, and its `feature` is None.
    Leave `tree` unchanged; the result may share nodes with it.

    Ties: when the costs are whole numbers and `alpha` is a multiple of 1/4, the arithmetic is
    exact, and a tie must collapse. Other ties, within 1e-9, may go either way.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_prune() -> None:
    check(
        "prune",
        example(
            Node(0.375, 0, 4.0, Node(0.0), Node(0.75, 0, 7.0, Node(1.0), Node(0.0))),
            np.arange(1.0, 9.0)[:, None],
            np.array([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0]),
            1.5,
            error_cost,
            gives=Node(0.375, 0, 4.0, Node(0.0), Node(0.75)),
        ),
        example(
            Node(0.375, 0, 4.0, Node(0.0), Node(0.75, 0, 7.0, Node(1.0), Node(0.0))),
            np.arange(1.0, 9.0)[:, None],
            np.array([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0]),
            2.5,
            error_cost,
            gives=Node(0.375),
        ),
        # The first split saves less than alpha, but the two together pay for
        # themselves.
        example(
            Node(0.5, 0, 1.0, Node(0.0), Node(2 / 3, 0, 3.0, Node(1.0), Node(0.0))),
            np.arange(1.0, 5.0)[:, None], np.array([0.0, 1.0, 1.0, 0.0]), 0.4,
            squared_cost,
            gives=Node(
                0.5, 0, 1.0,
                Node(0.0),
                Node(2 / 3, 0, 3.0, Node(1.0), Node(0.0)),
            ),
        ),
        # The whole left branch goes at once, though its lower split pays for itself.
        example(
            Node(
                5 / 9, 0, 6.0,
                Node(
                    0.8, 1, -1.5,
                    Node(1.0),
                    Node(2 / 3, 1, 0.5, Node(0.0), Node(1.0)),
                ),
                Node(0.25, 1, 6.0, Node(0.0), Node(1.0)),
            ),
            np.array([
                [8, 6], [6, 0.5], [7, -1.5], [6, 6], [6, -1.5], [7, 6], [4, -1.5],
                [8, 8], [6, 7],
            ]),
            np.array([0.0, 0, 0, 1, 1, 0, 1, 1, 1]), 0.75, error_cost,
            gives=Node(
                5 / 9, 0, 6.0,
                Node(0.8),
                Node(0.25, 1, 6.0, Node(0.0), Node(1.0)),
            ),
        ),
        # Both sides keep a split, and only the deepest one goes.
        example(
            Node(
                0.5, 1, 2.5,
                Node(
                    1.5, 0, 0.5,
                    Node(-2.0),
                    Node(2.2, 1, 1.5, Node(4 / 3), Node(3.5)),
                ),
                Node(-2.5, 0, 3.0, Node(-6.0), Node(1.0)),
            ),
            np.array([
                [3, 3], [3, 2.5], [2.5, 2.5], [1.5, 1.5], [5, 5], [0.5, 1.5], [3, 1.5],
                [3, -1.5],
            ]),
            np.array([-6.0, 9, -2, 4, 1, -2, -3, 3]), 12.4, squared_cost,
            gives=Node(
                0.5, 1, 2.5,
                Node(1.5, 0, 0.5, Node(-2.0), Node(2.2)),
                Node(-2.5, 0, 3.0, Node(-6.0), Node(1.0)),
            ),
        ),
        # The left side collapses, and the right one stays whole.
        example(
            Node(
                2.0, 0, 4.0,
                Node(7.5, 0, 3.0, Node(7.0), Node(8.0)),
                Node(
                    1 / 6, 1, 5.0,
                    Node(-1.6, 1, 1.5, Node(3.0), Node(-2.75)),
                    Node(9.0),
                ),
            ),
            np.array([
                [5, 4], [3, 5], [5, 1.5], [4, 0.5], [6, 5], [6, 8], [5, 5], [5, 5],
            ]),
            np.array([-4.0, 7, 3, 8, -4, 9, 0, -3]), 4.3, squared_cost,
            gives=Node(
                2.0, 0, 4.0,
                Node(7.5),
                Node(
                    1 / 6, 1, 5.0,
                    Node(-1.6, 1, 1.5, Node(3.0), Node(-2.75)),
                    Node(9.0),
                ),
            ),
        ),
        # Fractional targets of both signs.
        example(
            Node(0.25, 0, -0.5, Node(-0.5, 0, -1.5, Node(-0.75), Node(-0.25)), Node(1.75)),
            np.array([[-1.5], [-0.5], [2.0]]), np.array([-0.75, -0.25, 1.75]),
            2.1, squared_cost,
            gives=Node(0.25, 0, -0.5, Node(-0.5), Node(1.75)),
        ),
    )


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
    # YOUR CODE HERE
    raise NotImplementedError()


def test_pruning_path() -> None:
    check(
        "pruning_path",
        example(
            Node(0.375, 0, 4.0, Node(0.0), Node(0.75, 0, 7.0, Node(1.0), Node(0.0))),
            np.arange(1.0, 9.0)[:, None],
            np.array([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0]),
            error_cost,
            gives=[(0.0, 3), (1.0, 2), (2.0, 1)],
        ),
        # The root is the weakest link, so no price gives 2 leaves.
        example(
            Node(0.5, 0, 1.0, Node(0.0), Node(2 / 3, 0, 3.0, Node(1.0), Node(0.0))),
            np.arange(1.0, 5.0)[:, None],
            np.array([0.0, 1.0, 1.0, 0.0]),
            squared_cost,
            gives=[(0.0, 3), (0.5, 1)],
        ),
        example(
            Node(1.0),
            np.array([[1.0]]), np.array([1.0]), error_cost,
            gives=[(0.0, 1)],
        ),
        # A split goes on the left, then one on the right, then the last two together.
        example(
            Node(
                0.75, 1, 5.0,
                Node(
                    2.25, 0, 2.5,
                    Node(11 / 3, 0, -1.5, Node(4.0), Node(3.5)),
                    Node(-2.0),
                ),
                Node(-0.75, 0, -1.5, Node(-3.0), Node(0.0)),
            ),
            np.array([
                [3, 8], [3, 2.5], [1.5, 5], [2.5, 5], [-1.5, 4], [2.5, 8], [-1.5, 8],
                [2.5, 8],
            ]),
            np.array([0.0, -2, 3, 4, 4, -1, -3, 1]), squared_cost,
            gives=[(0.0, 5), (1 / 6, 4), (6.75, 3), (505 / 24, 1)],
        ),
        # A branch below the root goes at once, on each side. The targets are fractional.
        example(
            Node(
                0.0, 0, 4.0,
                Node(
                    -2.5, 0, 1.0,
                    Node(-2.75),
                    Node(-29 / 12, 0, 3.0, Node(-2.25), Node(-2.75)),
                ),
                Node(
                    2.5, 0, 7.0,
                    Node(8 / 3, 0, 5.0, Node(2.0), Node(3.0)),
                    Node(2.0),
                ),
            ),
            np.arange(1.0, 9.0)[:, None],
            np.array([-2.75, -2.25, -2.25, -2.75, 2, 3, 3, 2]), squared_cost,
            gives=[(0.0, 6), (0.125, 4), (0.5, 2), (50.0, 1)],
        ),
    )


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
    # YOUR CODE HERE
    raise NotImplementedError()


def test_choose_alpha() -> None:
    check(
        "choose_alpha",
        example(
            [
                Fold(
                    Node(
                        0.375, 0, 4.0,
                        Node(0.0),
                        Node(0.75, 0, 7.0, Node(1.0), Node(0.0)),
                    ),
                    np.arange(1.0, 9.0)[:, None],
                    np.array([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 0.0]),
                    np.array([[2.0], [6.0], [8.0]]), np.array([0.0, 1.0, 1.0]),
                ),
            ],
            [0.5, 1.5, 2.5], error_cost,
            gives=1.5,
        ),
        # The first fold favours the leaf by one row, and the second the split by two.
        example(
            [
                Fold(
                    Node(0.5, 0, 1.0, Node(0.0), Node(1.0)),
                    np.array([[1.0], [2.0]]),
                    np.array([0.0, 1.0]),
                    np.array([[3.0]]),
                    np.array([0.0]),
                ),
                Fold(
                    Node(0.5, 0, 1.0, Node(0.0), Node(1.0)),
                    np.array([[1.0], [2.0]]),
                    np.array([0.0, 1.0]),
                    np.array([[3.0], [4.0]]),
                    np.array([1.0, 1.0]),
                ),
            ],
            [2.0, 0.25],
            squared_cost,
            gives=0.25,
        ),
        # The alphas are in no order, and several tie for the fewest errors.
        example(
            [
                Fold(
                    Node(
                        0.4, 0, 3.0,
                        Node(0.0),
                        Node(2 / 3, 1, -1.5, Node(1.0), Node(0.0)),
                    ),
                    np.array([[-1.5, 7], [4, -1.5], [3, -1.5], [8, 0.5], [8, -1.5]]),
                    np.array([0.0, 1, 0, 0, 1]),
                    np.array([[-1.5, 7], [6, -1.5], [5, 7]]), np.array([1.0, 0, 0]),
                ),
                Fold(
                    Node(
                        0.2, 0, 2.5,
                        Node(0.0),
                        Node(0.5, 0, 4.0, Node(1.0), Node(0.0)),
                    ),
                    np.array([[0.5, 8], [2.5, 3], [4, 6], [5, 4], [0.5, -1.5]]),
                    np.array([0.0, 0, 1, 0, 0]),
                    np.array([[3, -1.5], [1.5, -1.5], [-1.5, 8]]),
                    np.array([1.0, 1, 0]),
                ),
            ],
            [0.45, 0.3, 1.3, 0.1, 0.7], squared_cost,
            gives=1.3,
        ),
    )
