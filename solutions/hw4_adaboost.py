"""Reference solutions for hw4_adaboost. A function's signature and docstring are the task."""

import numpy as np

from grovekit import Array, Node


def exponential_derivatives(y: Array, score: Array) -> tuple[Array, Array]:
    """`(g, h)`: the first and second derivatives of exp(-y * score) with respect to the score.

    `y` holds -1.0 and +1.0, and `score` real numbers. Both have shape (n,), as do `g` and `h`.
    """
    ### BEGIN SOLUTION
    loss = np.exp(-y * score)
    return -y * loss, loss
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    shares = weights / weights.sum()
    candidates = []
    for feature, x in enumerate(X.T):
        thresholds = np.unique(x)[:-1]
        # One row of predictions per threshold, with -1 on the left.
        predictions = np.where(x <= thresholds[:, None], -1.0, 1.0)
        errors = (predictions != y) @ shares
        for threshold, error in zip(thresholds.tolist(), errors.tolist(), strict=True):
            # Swapping the leaves turns every right row wrong, and every wrong row right.
            candidates += [(error, feature, threshold, -1.0), (1 - error, feature, threshold, 1.0)]
    # Errors that are equal on paper differ in their last bits, so compare with a tolerance.
    least = min(candidates)[0]
    _, feature, threshold, left = next(c for c in candidates if c[0] <= least + 1e-9)
    return Node(0.0, feature, threshold, Node(left), Node(-left))
    ### END SOLUTION


def stump_weight(error: float) -> float:
    """The stump's weight in the vote, alpha = 1/2 ln((1 - error) / error).

    `error` is a share of the total weight, from 0 to 1. Clip it to [1e-10, 1 - 1e-10] first.
    """
    ### BEGIN SOLUTION
    error = min(max(error, 1e-10), 1 - 1e-10)
    return 0.5 * float(np.log((1 - error) / error))
    ### END SOLUTION


def reweight(weights: Array, y: Array, predictions: Array, alpha: float) -> Array:
    """The new weights, weights * exp(-alpha * y * predictions) scaled to total 1, shape (n,).

    `weights` are positive but need not sum to 1. `y` and `predictions` hold -1.0 and +1.0. All
    three have shape (n,). `alpha` may be zero or negative.
    """
    ### BEGIN SOLUTION
    moved: Array = weights * np.exp(-alpha * y * predictions)
    return moved / float(moved.sum())
    ### END SOLUTION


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
    ### BEGIN SOLUTION
    model = []
    weights = np.full(len(y), 1 / len(y))
    for _ in range(n_rounds):
        stump = best_stump(X, y, weights)
        predictions = stump.predict(X)
        wrong = predictions != y
        error = float(weights[wrong].sum())
        if error >= 0.5 - 1e-9:
            break
        alpha = stump_weight(error)
        model.append((alpha, stump))
        if not wrong.any():
            break
        weights = reweight(weights, y, predictions, alpha)
    return model
    ### END SOLUTION


def margins(model: list[tuple[float, Node]], X: Array, y: Array) -> Array:
    """Each row's `y` times the alpha-weighted vote, divided by the sum of the alphas, shape (n,).

    `model` is a list of one or more `(alpha, stump)`, with positive alphas. The vote is the sum
    of each alpha times its stump's prediction. `X` has shape (n, d); `y` holds -1.0 and +1.0.
    """
    ### BEGIN SOLUTION
    votes = sum(alpha * stump.predict(X) for alpha, stump in model)
    signed_votes: Array = y * votes
    return signed_votes / sum(alpha for alpha, _ in model)
    ### END SOLUTION
