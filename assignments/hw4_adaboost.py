"""hw4_adaboost, for those who prefer an editor. The lesson is in hw4_adaboost.ipynb.

Replace each `raise NotImplementedError()` with your code. Use NumPy and the standard library
only, and leave a function's arguments unchanged. `pytest hw4_adaboost.py` runs the public
checks; the hidden checks go further. Written answers go in the notebook.
"""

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


def exponential_derivatives(y: Array, score: Array) -> tuple[Array, Array]:
    """`(g, h)`: the first and second derivatives of exp(-y * score) with respect to the score.

    `y` holds -1.0 and +1.0, and `score` real numbers. Both have shape (n,), as do `g` and `h`.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_exponential_derivatives() -> None:
    check(
        "exponential_derivatives",
        example(
            np.array([1.0, -1.0]),
            np.log([2.0, 2.0]),
            gives=(np.array([-0.5, 2.0]), np.array([0.5, 2.0])),
        ),
        example(
            np.array([-1.0]), np.array([0.0]),
            gives=(np.array([1.0]), np.array([1.0])),
        ),
        example(
            np.array([1.0]), np.array([-1.0]),
            gives=(np.array([-np.e]), np.array([np.e])),
        ),
        # Rows that are right and wrong, for both labels. Do not round.
        example(
            np.array([1.0, -1, -1, 1]), np.array([2.0, -1.8, 0.3, -0.4]),
            gives=(
                np.array([-0.13533528, 0.16529889, 1.34985881, -1.4918247]),
                np.array([0.13533528, 0.16529889, 1.34985881, 1.4918247]),
            ),
        ),
    )


def best_stump(X: Array, y: Array, weights: Array) -> Node:
    """The one-split `Node` of least weighted error whose leaves are -1 and +1, either way round.

    `X` has shape (n, d). `y` holds -1.0 and +1.0. `weights`, shape (n,), are positive but need
    not sum to 1. The weighted error is the misclassified rows' share of the total weight.

    A feature's candidate thresholds are its distinct values but the largest; at least one
    feature has two distinct values. A row goes left when `X[i, feature] <= threshold`. Return
    the candidate itself as the threshold. The two leaves differ even if all of `y` is equal.
    The root's own value is free.

    Ties: any stump whose weighted error, as a share, is within 1e-9 of the least is right.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_best_stump() -> None:
    check(
        "best_stump",
        example(
            np.array([[1.0], [2.0], [3.0], [4.0], [5.0]]),
            np.array([-1.0, -1.0, 1.0, 1.0, -1.0]),
            np.array([0.2, 0.2, 0.2, 0.2, 0.2]),
            gives=Node(ANY, 0, 2.0, Node(-1.0), Node(1.0)),
        ),
        example(
            np.array([[1.0], [2.0], [3.0], [4.0], [5.0]]),
            np.array([-1.0, -1.0, 1.0, 1.0, -1.0]),
            np.array([1.0, 1.0, 1.0, 1.0, 4.0]),
            gives=Node(ANY, 0, 4.0, Node(1.0), Node(-1.0)),
        ),
        example(
            np.array([[1.0, 7.0], [2.0, 5.5], [3.0, 9.0], [4.0, 5.5]]),
            np.array([-1.0, 1.0, -1.0, 1.0]),
            np.array([1.0, 2.0, 3.0, 4.0]),
            gives=Node(ANY, 1, 5.5, Node(1.0), Node(-1.0)),
        ),
        # No stump beats predicting +1 everywhere, yet the leaves must differ.
        example(
            np.array([
                [7, 0.5, 8], [7, -1.5, 6], [0.5, -1.5, 2.5], [7, 5, 7], [8, 0.5, 7],
                [7, 2.5, 2.5],
            ]),
            np.array([1.0, 1, 1, 1, 1, -1]), np.array([1.5, 1, 2, 3, 3, 1]),
            gives=Node(ANY, 2, 2.5, Node(-1.0), Node(1.0)),
        ),
    )


def stump_weight(error: float) -> float:
    """The stump's weight in the vote, alpha = 1/2 ln((1 - error) / error).

    `error` is a share of the total weight, from 0 to 1. Clip it to [1e-10, 1 - 1e-10] first.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_stump_weight() -> None:
    check(
        "stump_weight",
        example(0.2, gives=0.69314718),
        example(0.5, gives=0.0),
        example(0.0, gives=11.51292546),
        # An error above one half gives a negative weight. Do not round.
        example(0.57, gives=-0.14092558),
    )


def reweight(weights: Array, y: Array, predictions: Array, alpha: float) -> Array:
    """The new weights, weights * exp(-alpha * y * predictions) scaled to total 1, shape (n,).

    `weights` are positive but need not sum to 1. `y` and `predictions` hold -1.0 and +1.0. All
    three have shape (n,). `alpha` may be zero or negative.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_reweight() -> None:
    check(
        "reweight",
        example(
            np.array([0.2, 0.2, 0.2, 0.2, 0.2]),
            np.array([-1.0, -1.0, 1.0, 1.0, -1.0]),
            np.array([-1.0, -1.0, 1.0, 1.0, 1.0]),
            np.log(2),
            gives=np.array([0.125, 0.125, 0.125, 0.125, 0.5]),
        ),
        example(
            np.array([1.0, 3.0]),
            np.array([1.0, -1.0]),
            np.array([-1.0, -1.0]),
            np.log(3),
            gives=np.array([0.75, 0.25]),
        ),
        # Unequal weights that do not total 1, and a negative alpha. Do not round.
        example(
            np.array([0.5, 2, 1, 3]), np.array([1.0, -1, 1, -1]),
            np.array([1.0, 1, -1, -1]), -0.3,
            gives=np.array([0.09715463, 0.21327837, 0.10663919, 0.5829278]),
        ),
    )


def fit_adaboost(X: Array, y: Array, n_rounds: int) -> list[tuple[float, Node]]:
    """The list of `(alpha, stump)`, in order, from at most `n_rounds` (>= 0) rounds of AdaBoost.

    `X` and `y` are as in `best_stump`. The weights start equal. A round's stump is the
    `best_stump`, its alpha is the `stump_weight` of the share of the weight that it
    misclassifies, and the next round's weights come from `reweight`.

    Stop after keeping a stump that misclassifies no row. Stop without keeping a stump whose
    error share reaches 0.5, so the list may be empty.

    Ties are as in `best_stump`. With an error share within 1e-9 of 0.5, both stopping and going
    on are right, unless the arithmetic is exact (the first round, with n a power of two).
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_fit_adaboost() -> None:
    check(
        "fit_adaboost",
        example(
            np.array([[1.0], [2.0], [3.0], [4.0], [5.0]]),
            np.array([-1.0, -1.0, 1.0, 1.0, -1.0]),
            2,
            gives=[
                (0.69314718, Node(ANY, 0, 2.0, Node(-1.0), Node(1.0))),
                (0.54930614, Node(ANY, 0, 4.0, Node(1.0), Node(-1.0))),
            ],
        ),
        example(
            np.array([[1.0], [2.0], [3.0]]),
            np.array([1.0, -1.0, -1.0]),
            10,
            gives=[(11.51292546, Node(ANY, 0, 1.0, Node(1.0), Node(-1.0)))],
        ),
        example(
            np.array([[1.0], [1.0], [2.0], [2.0]]), np.array([-1.0, 1.0, -1.0, 1.0]),
            10,
            gives=[],
        ),
        # A weak stump, with an error share of 0.4, is still kept. Do not round.
        example(
            np.array([[1.0], [1], [2], [2], [2]]), np.array([1.0, -1, 1, 1, -1]), 1,
            gives=[(0.20273255, Node(ANY, 0, 1.0, Node(-1.0), Node(1.0)))],
        ),
        # Four rounds on two features. Each round reweights the weights of the one
        # before.
        example(
            np.array([
                [8, 4], [0.5, 1.5], [3, 4], [8, -1.5], [7, 7], [3, 1.5], [5, 2.5],
            ]),
            np.array([-1.0, 1, -1, 1, 1, 1, 1]), 4,
            gives=[
                (0.89587973, Node(ANY, 1, 2.5, Node(1.0), Node(-1.0))),
                (0.80471896, Node(ANY, 0, 7.0, Node(1.0), Node(-1.0))),
                (0.86730053, Node(ANY, 0, 3.0, Node(-1.0), Node(1.0))),
                (0.77022252, Node(ANY, 1, 2.5, Node(1.0), Node(-1.0))),
            ],
        ),
    )


def margins(model: list[tuple[float, Node]], X: Array, y: Array) -> Array:
    """Each row's `y` times the alpha-weighted vote, divided by the sum of the alphas, shape (n,).

    `model` is a list of one or more `(alpha, stump)`, with positive alphas. The vote is the sum
    of each alpha times its stump's prediction. `X` has shape (n, d); `y` holds -1.0 and +1.0.
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def test_margins() -> None:
    check(
        "margins",
        example(
            [
                (np.log(4) / 2, Node(0.0, 0, 2.0, Node(-1.0), Node(1.0))),
                (np.log(3) / 2, Node(0.0, 0, 4.0, Node(1.0), Node(-1.0))),
            ],
            np.array([[1.0], [2.0], [3.0], [4.0], [5.0]]),
            np.array([-1.0, -1.0, 1.0, 1.0, -1.0]),
            gives=np.array([0.11577178, 0.11577178, 1.0, 1.0, -0.11577178]),
        ),
        example(
            [(3.0, Node(0.0, 1, 5.0, Node(1.0), Node(-1.0)))],
            np.array([[9.0, 5.0], [0.0, 6.0]]),
            np.array([1.0, 1.0]),
            gives=np.array([1.0, -1.0]),
        ),
        # Three stumps on two features, with alphas that do not total 1.
        example(
            [
                (0.9, Node(0.0, 1, 0.5, Node(1.0), Node(-1.0))),
                (0.7, Node(0.0, 0, 1.5, Node(-1.0), Node(1.0))),
                (0.5, Node(0.0, 1, 2.5, Node(-1.0), Node(1.0))),
            ],
            np.array([[1.0, 0], [2, 1], [2, 3], [0, 2.5]]), np.array([1.0, -1, 1, 1]),
            gives=np.array([-1 / 7, 1 / 3, 1 / 7, -1.0]),
        ),
        # Negative values, on both sides of a negative threshold.
        example(
            [(0.5, Node(0.0, 0, -0.5, Node(-1.0), Node(1.0)))],
            np.array([[-0.75], [-0.25]]), np.array([-1.0, -1.0]),
            gives=np.array([1.0, -1.0]),
        ),
    )
