"""hw3_boosting, for those who prefer an editor. The lesson is in hw3_boosting.ipynb.

Replace each `raise NotImplementedError()` with your code. Use NumPy and the standard library
only, and leave a function's arguments unchanged. `pytest hw3_boosting.py` runs the public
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


def squared_derivatives(y: Array, score: Array) -> tuple[Array, Array]:
    """`(g, h)` for the loss (score - y)^2 / 2: g = score - y, and h = 1 in every row.

    `y`, `score`, g and h all have shape (n,).
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_squared_derivatives() -> None:
    check(
        "squared_derivatives",
        example(
            np.array([6.0, 1.0]), np.array([4.0, 4.0]),
            gives=(np.array([-2.0, 3.0]), np.array([1.0, 1.0])),
        ),
        example(
            np.array([0.5]), np.array([0.5]),
            gives=(np.array([0.0]), np.array([1.0])),
        ),
        # Every row has its own score. Do not round.
        example(
            np.array([0.0, -1.5, 2.0]), np.array([1 / 6, 0.25, -2.5]),
            gives=(np.array([1 / 6, 1.75, -4.5]), np.array([1.0, 1.0, 1.0])),
        ),
    )


def absolute_derivatives(y: Array, score: Array) -> tuple[Array, Array]:
    """`(g, h)` for the loss |score - y|: g = sign(score - y), which is 0 where they are equal.

    By convention h = 1 in every row. `y`, `score`, g and h all have shape (n,).
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_absolute_derivatives() -> None:
    check(
        "absolute_derivatives",
        example(
            np.array([6.0, 1.0, 4.0]), np.array([4.0, 4.0, 4.0]),
            gives=(np.array([-1.0, 1.0, 0.0]), np.array([1.0, 1.0, 1.0])),
        ),
        example(
            np.array([0.0]), np.array([0.25]),
            gives=(np.array([1.0]), np.array([1.0])),
        ),
        # Every row has its own score, and the smallest difference has a sign.
        example(
            np.array([-2.0, 0.5, -1.5]), np.array([-2.00001, 0.75, 3.0]),
            gives=(np.array([-1.0, 1.0, 1.0]), np.array([1.0, 1.0, 1.0])),
        ),
    )


def huber_derivatives(y: Array, score: Array, delta: float = 1.0) -> tuple[Array, Array]:
    """`(g, h)` for Huber's loss: g = score - y, clipped to [-delta, delta], with `delta` > 0.

    By convention h = 1 in every row. `y`, `score`, g and h all have shape (n,).
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_huber_derivatives() -> None:
    check(
        "huber_derivatives",
        example(
            np.array([6.0, 1.0, 3.5]), np.array([4.0, 4.0, 4.0]),
            gives=(np.array([-1.0, 1.0, 0.5]), np.array([1.0, 1.0, 1.0])),
        ),
        example(
            np.array([6.0, 1.0]), np.array([4.0, 4.0]), delta=2.5,
            gives=(np.array([-2.0, 2.5]), np.array([1.0, 1.0])),
        ),
        # A small delta clips on both sides. Do not round.
        example(
            np.array([0.0, 0.5, -1.0]), np.array([1 / 6, -0.25, 2.0]), delta=0.3,
            gives=(np.array([1 / 6, -0.3, 0.3]), np.array([1.0, 1.0, 1.0])),
        ),
    )


def logistic_derivatives(y: Array, score: Array) -> tuple[Array, Array]:
    """`(g, h)` for the logistic loss: g = p - y and h = max(p(1 - p), 1e-6).

    Here p = 1 / (1 + exp(-score)), and `y` holds 0.0 and 1.0. `y`, `score`, g and h all have
    shape (n,). Both g and h must be finite for any finite score, however large.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_logistic_derivatives() -> None:
    check(
        "logistic_derivatives",
        example(
            np.array([1.0, 0.0]), np.log([3.0, 3.0]),
            gives=(np.array([-0.25, 0.75]), np.array([0.1875, 0.1875])),
        ),
        example(
            np.array([1.0, 1.0]), np.array([-1000.0, 1000.0]),
            gives=(np.array([-1.0, 0.0]), np.array([1e-6, 1e-6])),
        ),
        # Scores of both signs, for both labels. Do not round.
        example(
            np.array([1.0, 0, 0, 1]), np.array([-0.7, -2.5, 1.2, 3.0]),
            gives=(
                np.array([-0.66818777, 0.07585818, 0.76852478, -0.04742587]),
                np.array([0.22171287, 0.07010372, 0.17789444, 0.04517666]),
            ),
        ),
    )


def log_odds(y: Array) -> float:
    """ln(p / (1 - p)), where p is the mean of `y` clipped to [1e-6, 1 - 1e-6].

    `y` has shape (n,), n >= 1, and holds 0.0 and 1.0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_log_odds() -> None:
    check(
        "log_odds",
        example(np.array([1.0, 1.0, 1.0, 0.0]), gives=1.0986123),
        example(np.array([0.0, 1.0]), gives=0.0),
        example(np.array([0.0, 0.0]), gives=-13.8155096),
        # The mean is clipped from above too.
        example(np.array([1.0, 1.0, 1.0]), gives=13.81550956),
        # Ones are the minority. Do not round.
        example(np.array([1.0, 0, 0, 1, 0, 1, 0, 0, 1, 0, 1]), gives=-0.18232156),
    )


def log_loss(y: Array, score: Array) -> float:
    """The mean over the rows of -y ln(p) - (1 - y) ln(1 - p), with p = 1 / (1 + exp(-score)).

    `y` holds 0.0 and 1.0, and `score` holds raw scores between -15 and 15, not probabilities.
    Both have shape (n,), n >= 1. The result is checked to 1e-5, so you may add 1e-12 inside
    each logarithm.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_log_loss() -> None:
    check(
        "log_loss",
        example(np.array([1.0, 0.0]), np.log([3.0, 3.0]), gives=0.836988, within=1e-5),
        example(np.array([1.0, 0.0, 0.0]), np.zeros(3), gives=0.693147, within=1e-5),
        example(np.array([1.0]), np.array([-10.0]), gives=10.000045, within=1e-5),
        # Scores of both signs, for both labels. The last row is confidently wrong.
        example(
            np.array([1.0, 0, 1, 0]), np.array([-0.7, -2.5, 3.0, 14.0]),
            gives=3.80766599,
            within=1e-5,
        ),
    )


def leaf_value(g: Array, h: Array, lam: float) -> float:
    """-G / (H + lam), where G and H are the sums of `g` and `h`.

    `g` and `h` have shape (n,), n >= 1. Every h is positive, and `lam` >= 0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_leaf_value() -> None:
    check(
        "leaf_value",
        example(np.array([-3.0, -1.0]), np.array([1.0, 1.0]), 0.0, gives=2.0),
        example(np.array([-3.0, -1.0]), np.array([1.0, 1.0]), 1.0, gives=4 / 3),
        example(np.array([0.5, 0.25]), np.array([0.25, 0.25]), 2.5, gives=-0.25),
        # Gradients of both signs, with unequal Hessians. Do not round.
        example(
            np.array([1.5, -3.0, 1.0]), np.array([0.5, 2.0, 0.25]), 0.25,
            gives=1 / 6,
        ),
    )


def newton_gain(g: Array, h: Array, goes_left: Array, lam: float) -> float:
    """G_L^2 / (H_L + lam) + G_R^2 / (H_R + lam) - G^2 / (H + lam), with no factor 1/2.

    G and H are the sums of `g` and `h`: over the left rows (L), the right rows (R) or all rows.
    The boolean array `goes_left`, shape (n,), marks the left rows. Neither side is empty.
    The result may be negative.
    """

    # YOUR CODE HERE
    raise NotImplementedError()


def test_newton_gain() -> None:
    check(
        "newton_gain",
        example(
            np.array([-3.0, -1.0, 2.0, 4.0]), np.ones(4),
            np.array([True, True, False, False]), 1.0,
            gives=248 / 15,
        ),
        example(
            np.array([-3.0, -1.0]), np.ones(2), np.array([True, False]), 1.0,
            gives=-1 / 3,
        ),
        example(
            np.array([0.5, -0.5]), np.array([0.25, 0.125]), np.array([False, True]),
            0.0,
            gives=3.0,
        ),
        # Sides of unequal size, unequal Hessians, and a penalty that is neither 0 nor
        # 1.
        example(
            np.array([1.0, -0.5, 0.5, 0.25, -0.75]), np.array([0.5, 2, 1.5, 0.25, 1]),
            np.array([True, False, True, False, True]), 2.5,
            gives=0.08317256,
        ),
    )


def best_newton_split(
    X: Array,
    g: Array,
    h: Array,
    lam: float,
    min_leaf: int,
    features: Sequence[int] | Array | None = None,
) -> Split | None:
    """The admissible `Split(feature, threshold, gain)` of largest `newton_gain`, or None.

    `X` has shape (n, d); `g` and `h` have shape (n,). Search only the columns in `features`, a
    non-empty list, tuple or array of indices in any order, or every column if it is None. The
    split's feature is a column index of `X`.

    Feature j's candidates are `boosting_thresholds(X[:, j])`, and a row goes left when
    `X[i, j] <= threshold`. A candidate is admissible when each side has at least `min_leaf`
    (>= 1) rows. Return the candidate itself as the threshold. Return None if all of `g` is 0,
    or no admissible candidate has a gain above 0.

    Ties: any candidate within 1e-9 * max(1, best gain) of the best gain is right. If the best
    gain is within 1e-9 * max(1, G^2 / (H + lam)) of 0 (and `g` is not all 0), both it and None
    are right.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_best_newton_split() -> None:
    check(
        "best_newton_split",
        example(
            np.array([[5.0, 1.0], [7.0, 2.0], [5.0, 3.0], [7.0, 4.0]]),
            np.array([-3.0, -1.0, 2.0, 4.0]), np.ones(4), 1.0, 1,
            gives=Split(1, 2.0, 248 / 15),
        ),
        example(
            np.array([[5.0, 1.0], [7.0, 2.0], [5.0, 3.0], [7.0, 4.0]]),
            np.array([-3.0, -1.0, 2.0, 4.0]), np.ones(4), 1.0, 1, features=[0],
            gives=Split(0, 5.0, 38 / 15),
        ),
        # min_leaf 2 forbids the better cut, at 1.0.
        example(
            np.array([[1.0], [2.0], [3.0], [4.0]]),
            np.array([-6.0, 2.0, 2.0, 2.0]), np.full(4, 0.5), 0.0, 2,
            gives=Split(0, 2.0, 32.0),
        ),
        example(
            np.array([[1.0], [2.0]]), np.array([-3.0, -1.0]), np.ones(2), 1.0, 1,
            gives=None,
        ),
        # The feature is a column of X, not a place in `features`. min_leaf holds on
        # the right too.
        example(
            np.array([
                [8, 1.5, 5], [4, 4, 2.5], [8, 2.5, -1.5], [4, 4, -1.5], [6, 7, 0.5],
                [2.5, 5, 4],
            ]),
            np.array([1.0, 0, -2, 2, -1, -5]) / 4,
            np.array([0.5, 1, 0.5, 0.5, 1.5, 0.5]), 2.5, 2, features=[2, 0],
            gives=Split(2, 2.5, 7 / 96),
        ),
    )


def grow_newton_tree(
    X: Array,
    g: Array,
    h: Array,
    max_depth: int,
    lam: float = 1.0,
    min_leaf: int = 5,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
) -> Node:
    """The root `Node` of the tree that splits each node's own rows by `best_newton_split`.

    Every node, inner ones too, holds the `leaf_value` of its rows as its `value`. Depth counts
    splits: `max_depth=0` gives a leaf and 1 a stump. A node is a leaf at the depth limit, or
    when `best_newton_split` finds nothing. Ties are as in that function.

    With `max_features` (1 to d; `rng` is then given), each node that is shallower than
    `max_depth` and has at least `2 * min_leaf` rows makes one call of
    `rng.choice(d, max_features, replace=False)`, even if it ends as a leaf, and searches only
    those features. A node draws before its whole left subtree, and that before its right.
    Draw nothing else.
    """

    # YOUR CODE HERE
    raise NotImplementedError()


def test_grow_newton_tree() -> None:
    check(
        "grow_newton_tree",
        example(
            np.array([[5.0, 1.0], [7.0, 2.0], [5.0, 3.0], [7.0, 4.0]]),
            np.array([-3.0, -1.0, 2.0, 4.0]), np.ones(4), 2, min_leaf=1,
            gives=Node(-0.4, 1, 2.0, Node(4 / 3), Node(-2.0)),
        ),
        # With no penalty, a child splits again.
        example(
            np.array([[1.0], [2.0], [3.0]]), np.array([-3.0, -1.0, 7.0]), np.ones(3),
            2, lam=0.0, min_leaf=1,
            gives=Node(
                -1.0, 0, 2.0,
                Node(2.0, 0, 1.0, Node(3.0), Node(1.0)),
                Node(-7.0),
            ),
        ),
        # This generator's first draw is feature 0.
        example(
            np.array([[5.0, 1.0], [7.0, 2.0], [5.0, 3.0], [7.0, 4.0]]),
            np.array([-3.0, -1.0, 2.0, 4.0]), np.ones(4), 1,
            min_leaf=1, max_features=1, rng=np.random.default_rng(1),
            gives=Node(-0.4, 0, 5.0, Node(1 / 3), Node(-1.0)),
        ),
        # Both children split, with their own g and h and the same lam.
        example(
            np.array([
                [0.5, 5], [3, 1.5], [4, -1.5], [6, 7], [0.5, 1.5], [5, 5], [5, 3],
                [8, 3],
            ]),
            np.array([5.0, 0, 3, -1, -1, -5, 4, -4]),
            np.array([0.5, 0.5, 0.5, 2, 0.5, 0.5, 2, 0.5]), 2, lam=0.5, min_leaf=1,
            gives=Node(
                -2 / 15, 0, 4.0,
                Node(-2.8, 1, 1.5, Node(-1.0), Node(-5.0)),
                Node(12 / 11, 0, 6.0, Node(0.4), Node(4.0)),
            ),
        ),
        # Every node with 4 rows or more draws its own two features, the left side
        # first.
        example(
            np.array([
                [5, 1.5, 8], [8, 4, 0.5], [-1.5, -1.5, 4], [6, 6, 8], [0.5, 2.5, 3],
                [0.5, 4, 0.5], [-1.5, 4, 8], [0.5, 4, 4], [6, 4, 4], [0.5, 0.5, 4],
            ]),
            np.array([-4.0, -3, -2, -2, 5, 5, 2, -5, 2, -1]),
            np.array([1, 0.5, 2, 1, 0.5, 1.5, 0.5, 0.5, 1, 1.5]), 3, lam=0.5,
            min_leaf=2, max_features=2, rng=np.random.default_rng(29),
            gives=Node(
                2 / 7, 0, 0.5,
                Node(-4 / 7, 1, 0.5, Node(0.75), Node(-2.0)),
                Node(1.75, 2, 4.0, Node(0.5), Node(2.4)),
            ),
        ),
        # Fractional gradients of both signs.
        example(
            np.array([[-1.5], [-0.5], [2.0]]), np.array([-0.75, -0.25, 1.75]),
            np.ones(3), 1, min_leaf=1,
            gives=Node(-0.1875, 0, -0.5, Node(1 / 3), Node(-0.875)),
        ),
    )


def fit_boosting(
    X: Array,
    y: Array,
    derivatives: Callable[[Array, Array], tuple[Array, Array]],
    base_score: float,
    n_trees: int,
    learning_rate: float,
    max_depth: int,
    lam: float = 1.0,
    min_leaf: int = 5,
    subsample: float = 1.0,
    max_features: int | None = None,
    rng: np.random.Generator | None = None,
) -> Ensemble:
    """The `Ensemble(base_score, learning_rate, trees)` after `n_trees` (>= 0) rounds.

    Every row's score starts at `base_score`, which may be an int. A round grows one tree with
    `grow_newton_tree` on the `(g, h)` of `derivatives(y, score)`, then adds `learning_rate`
    times the tree's prediction to every row's score. The stored trees' values do not include
    the learning rate. Ties are as in `best_newton_split`.

    With `subsample` < 1, each round first calls `rng.permutation(n)`, n being the number of
    rows in `X`, and grows its tree only on the rows named by the first
    `max(int(n * subsample), 2 * min_leaf)` entries. All n scores are still updated. The same
    `rng` then makes that tree's draws for `max_features`. Draw nothing else. `rng` is given
    whenever a draw is needed.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_fit_boosting() -> None:
    check(
        "fit_boosting",
        example(
            np.array([[1.0], [2.0]]), np.array([2.0, 6.0]), squared_derivatives, 4, 2,
            0.5, 1, lam=0.0, min_leaf=1,
            gives=Ensemble(
                4, 0.5,
                [
                    Node(0.0, 0, 1.0, Node(-2.0), Node(2.0)),
                    Node(0.0, 0, 1.0, Node(-1.0), Node(1.0)),
                ],
            ),
        ),
        example(
            np.array([[1.0], [2.0]]), np.array([0.0, 1.0]), logistic_derivatives, 0.0,
            1, 0.1, 1, min_leaf=1,
            gives=Ensemble(0.0, 0.1, [Node(0.0, 0, 1.0, Node(-0.4), Node(0.4))]),
        ),
        # This generator's first permutation is 2, 0, 1, 3.
        example(
            np.array([[1.0], [2.0], [3.0], [4.0]]), np.array([1.0, 2.0, 4.0, 8.0]),
            squared_derivatives, 0.0, 1, 0.1, 0,
            lam=0.0, min_leaf=1, subsample=0.5, rng=np.random.default_rng(0),
            gives=Ensemble(0.0, 0.1, [Node(2.5)]),
        ),
        # Three rounds: the scores add up every tree so far, and h changes with them.
        example(
            np.array([
                [2.5, 2.5], [1.5, 2.5], [1.5, 1.5], [1.5, 2.5], [2.5, 2.5], [7, 1.5],
            ]),
            np.array([1.0, 1, 1, 0, 1, 1]), logistic_derivatives, -0.4, 3, 0.7, 2,
            lam=0.5, min_leaf=1,
            gives=Ensemble(
                -0.4, 0.7,
                [
                    Node(1.33507076),
                    Node(
                        0.64114784, 0, 1.5,
                        Node(0.09039242, 1, 1.5, Node(0.50406193), Node(-0.27029988)),
                        Node(0.92450766),
                    ),
                    Node(
                        0.47658117, 0, 1.5,
                        Node(0.10123896, 1, 1.5, Node(0.4127547), Node(-0.17351002)),
                        Node(0.67785484),
                    ),
                ],
            ),
        ),
        # Each round draws 6 of the 9 rows and then its features, and updates all 9
        # scores.
        example(
            np.array([
                [7, 3, 1.5], [6, 4, 5], [-1.5, 1.5, 2.5], [2.5, 4, 0.5],
                [2.5, -1.5, 2.5], [2.5, 1.5, 0.5], [-1.5, 8, 6], [1.5, -1.5, 0.5],
                [-1.5, 4, 2.5],
            ]),
            np.array([9.0, 6, 3, -2, -5, 8, 0, 6, 6]), squared_derivatives, 1, 3, 0.3,
            1, lam=2.0, min_leaf=2, subsample=0.75, max_features=2,
            rng=np.random.default_rng(34),
            gives=Ensemble(
                1, 0.3,
                [
                    Node(4.0),
                    Node(-0.4, 2, 0.5, Node(1.08), Node(-1.72)),
                    Node(2.632, 0, -1.5, Node(0.7896), Node(3.4216)),
                ],
            ),
        ),
        # Fractional targets of both signs.
        example(
            np.array([[-1.5], [-0.5], [2.0]]), np.array([-0.75, -0.25, 1.75]),
            squared_derivatives, 0, 1, 0.5, 1, lam=0.0, min_leaf=1,
            gives=Ensemble(0, 0.5, [Node(0.25, 0, -0.5, Node(-0.5), Node(1.75))]),
        ),
    )


def staged_scores(model: Ensemble, X: Array) -> Array:
    """The scores of the n rows of `X` after each round, shape (len(model.trees) + 1, n).

    Row m is `base_score` plus `learning_rate` times the sum of the first m trees' predictions,
    so row 0 is all `base_score`, which may be an int. The model may have no trees.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_staged_scores() -> None:
    check(
        "staged_scores",
        example(
            Ensemble(4, 0.5, [
                Node(0.0, 0, 1.0, Node(-2.0), Node(2.0)),
                Node(0.0, 0, 1.0, Node(-1.0), Node(1.0)),
            ]),
            np.array([[1.0], [2.0]]),
            gives=np.array([[4.0, 4.0], [3.0, 5.0], [2.5, 5.5]]),
        ),
        example(
            Ensemble(1.5, 0.1, []), np.zeros((3, 2)),
            gives=np.array([[1.5, 1.5, 1.5]]),
        ),
        # Three trees, on two features. Do not round.
        example(
            Ensemble(
                -0.25, 0.3,
                [
                    Node(0.0, 1, 0.5, Node(5 / 9), Node(2.0)),
                    Node(-1.0),
                    Node(0.5, 0, 1.5, Node(3.0), Node(-0.5)),
                ],
            ),
            np.array([[1.0, 0.0], [2.0, 0.5], [1.5, 4.0]]),
            gives=np.array([
                [-0.25, -0.25, -0.25], [-1 / 12, -1 / 12, 0.35],
                [-23 / 60, -23 / 60, 0.05], [31 / 60, -8 / 15, 0.95],
            ]),
        ),
        # Negative values, on both sides of a negative threshold.
        example(
            Ensemble(0, 0.5, [Node(0.0, 0, -0.5, Node(-1.5), Node(2.5))]),
            np.array([[-0.75], [-0.25]]),
            gives=np.array([[0.0, 0.0], [-0.75, 1.25]]),
        ),
    )


def early_stopping(losses: Sequence[float] | Array, patience: int) -> tuple[int, int]:
    """`(best_round, last_round)`: the round to keep, and the round at which training stops.

    `losses[m]` is the validation loss after m trees, from m = 0; there is at least one. Read
    them in order. A loss strictly lower than all before it makes m the best round. Then stop
    if m - best_round >= `patience` (>= 1), or else at the last loss. Nothing after the stop
    counts. Both results are indices into `losses`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_early_stopping() -> None:
    check(
        "early_stopping",
        example([0.9, 0.5, 0.6, 0.7, 0.4], 2, gives=(1, 3)),
        example([0.9, 0.5, 0.6, 0.7, 0.4], 3, gives=(4, 4)),
        example([0.5, 0.5, 0.5], 1, gives=(0, 1)),
        # A new best starts the wait afresh. A fall that is no new best does not.
        example([0.9, 1.0, 0.95, 0.6, 0.8, 0.7, 0.65, 0.1], 3, gives=(3, 6)),
        # The losses run out before the patience does.
        example([0.7, 0.4, 0.3999999, 0.5], 4, gives=(2, 3)),
    )


def fit_forest(
    X: Array, y: Array, n_trees: int, max_depth: int, min_leaf: int, rng: np.random.Generator
) -> list[Node]:
    """A list of `n_trees` trees from `grow_newton_tree`, each on its own bootstrap sample.

    Use g = -y, h = 1 and lam = 0, and search every feature. For each tree in turn, draw its
    rows with one call of `rng.integers(0, n, n)`, n being the number of rows in `X`. Draw
    nothing else. Ties are as in `best_newton_split`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_fit_forest() -> None:
    check(
        "fit_forest",
        example(
            np.array([[1.0], [2.0], [3.0], [4.0]]), np.array([1.0, 2.0, 4.0, 8.0]), 2,
            0, 1, np.random.default_rng(0),
            gives=[Node(4.5), Node(1.25)],
        ),
        # This generator draws rows 3, 1, 0, 1.
        example(
            np.array([[1.0], [2.0], [3.0], [4.0]]), np.array([1.0, 2.0, 4.0, 8.0]), 1,
            1, 1, np.random.default_rng(2),
            gives=[Node(3.25, 0, 2.0, Node(5 / 3), Node(8.0))],
        ),
        # Two features, max_depth 2 and min_leaf 2.
        example(
            np.array([
                [5, 5], [1.5, 0.5], [7, 3], [0.5, 6], [8, 6], [7, 6], [1.5, 1.5],
                [8, 3], [8, 6],
            ]),
            np.array([9.0, 9, 6, -1, -6, 1, 0, 6, 0]), 2, 2, 2,
            np.random.default_rng(21),
            gives=[
                Node(
                    20 / 9, 1, 5.0,
                    Node(5.4, 0, 5.0, Node(4.5), Node(6.0)),
                    Node(-1.75, 0, 0.5, Node(-1.0), Node(-2.5)),
                ),
                Node(
                    16 / 9, 1, 3.0,
                    Node(5.0),
                    Node(1 / 6, 0, 7.0, Node(1 / 3), Node(0.0)),
                ),
            ],
        ),
        # Fractional targets of both signs. This generator draws rows 3, 1, 0, 1.
        example(
            np.array([[-1.5], [-0.5], [1.0], [2.0]]),
            np.array([-1.0, -0.25, 0.5, 1.75]), 1, 1, 1, np.random.default_rng(2),
            gives=[Node(0.0625, 0, -0.5, Node(-0.5), Node(1.75))],
        ),
    )


def bias_variance(predictions: Array, truth: Array) -> tuple[float, float]:
    """`(bias_squared, variance)` of repeated fits, each averaged over the n points.

    `predictions` has shape (repeats, n), one row per fit, and `truth` has shape (n,). A point's
    bias is the mean of its predictions minus its truth. Its variance is the mean squared
    deviation of its predictions from their mean (divisor repeats, not repeats - 1).
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_bias_variance() -> None:
    check(
        "bias_variance",
        example(
            np.array([[1.0, 5.0], [3.0, 5.0]]), np.array([0.0, 6.0]),
            gives=(2.5, 0.5),
        ),
        example(np.array([[0.0], [3.0], [6.0]]), np.array([3.0]), gives=(0.0, 6.0)),
        # Three fits at four points, biased in both directions. Do not round.
        example(
            np.array([[0.5, 1, -1, 2], [0, 1.5, -0.5, 2], [0.25, 0.25, -1, 3]]),
            np.array([0.5, 0.75, -0.5, 2]),
            gives=(5 / 64, 7 / 48),
        ),
    )
