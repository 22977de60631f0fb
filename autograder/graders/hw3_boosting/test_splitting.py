"""leaf_value, newton_gain and best_newton_split."""

import numpy as np

from graders.data import reals, rival_features
from graders.hw3_boosting.inputs import floats, gradients, hessians, one_outlier, ranks
from graders.hw3_boosting.rules import right_split
from grovelab.checks import call, check

XOR = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), floats(1, -1, -1, 1)


@check("leaf_value", weight=3, general=True)
def test_value_seeded(rng):
    """Unequal hessians, under several penalties"""
    for n, lam, sign in ((2, 1.0, 1), (5, 0.5, -1), (9, 7.5, 1)):
        g = gradients(rng, n)
        yield call(g * sign * np.sign(g.sum()), hessians(rng, n), lam)


@check("leaf_value")
def test_value_without_penalty(rng):
    """lam = 0, also when the hessians are tiny"""
    yield call(gradients(rng, 3), hessians(rng, 3), 0)
    yield call(floats(4e-7, 0, 4e-7), floats(0.002, 0.003, 0.002), 0.0)
    # The logistic loss's least hessians. A harmless 1e-12 in the divisor does not show.
    yield call(floats(-1, -1), floats(1e-6, 2e-6), 0.0)


@check("leaf_value")
def test_value_edges(rng):
    """A single row, gradients that cancel, and huge ones"""
    yield call(floats(3), floats(0.5), 2)
    yield call(floats(1.5, -1.5), floats(1, 2), 1.0)
    yield call(gradients(rng, 3) * 1e6, np.ones(3), 100)


def uneven_split(rng, n):
    """`g, h, goes_left`, with sides of different sizes that pull opposite ways."""
    goes_left = rng.permutation(n) < (n - 1) // 2
    size = np.round(1 + abs(reals(rng, n)), 2)
    return np.where(goes_left, -size, size + 6).round(2), hessians(rng, n), goes_left


@check("newton_gain", weight=3, general=True)
def test_gain_seeded(rng):
    """Unequal hessians and sides, under several penalties"""
    for n, lam in ((3, 1.0), (6, 0.5), (11, 4.0)):
        yield call(*uneven_split(rng, n), lam)


@check("newton_gain")
def test_gain_not_positive(rng):
    """Splits that gain nothing, or lose"""
    goes_left = np.array([True, False, True])
    yield call(np.full(3, 2.0), np.ones(3), goes_left, 3)
    yield call(np.zeros(3), np.ones(3), goes_left, 1.0)


@check("newton_gain")
def test_gain_without_penalty(rng):
    """lam = 0, at tiny and large scales, with gradients that cancel"""
    g, goes_left = floats(3, -1, -4.5, 0.5, 2), np.array([False, False, True, True, False])
    yield call(g * 1e4, hessians(rng, 5), goes_left, 0.0)
    # Small enough to show 1e-9 in a divisor, but not a harmless 1e-12. One side's sum is 0.
    g, h = floats(3, 0, -3, 4, 5) / 1e4, floats(1, 2, 1, 3, 1) / 1e5
    yield from (call(g, h, side, 0) for side in (np.arange(5) < 3, np.arange(5) >= 3))
    yield call(floats(0.02, 0.02), floats(0.5, 3), np.array([False, True]), 0)


def step_in(rng, n, d, feature):
    """`X, g, h` where g changes sign part of the way along one feature."""
    X = reals(rng, n, d)
    below = X[:, feature] <= np.sort(X[:, feature])[n // 3]
    return X, np.round(np.where(below, -4, 5) + reals(rng, n) / 5, 2), hessians(rng, n)


@check("best_newton_split", weight=4, general=True, verify=right_split)
def test_split_seeded(rng):
    """Small data sets with unequal hessians, whichever feature is best"""
    yield call(*step_in(rng, 5, 2, 0), 1.0, 1)
    yield call(*step_in(rng, 10, 3, 2), 2.5, 2)
    yield call(*step_in(rng, 12, 3, 1), 0.5, 1)
    yield call(reals(rng, 9, 2), gradients(rng, 9), hessians(rng, 9), 0, 1)


@check("best_newton_split", verify=right_split)
def test_split_candidates(rng):
    """Repeated values, constant columns, ties, near ties, and more values than candidates"""
    # No gradient is positive. The hessians show 1e-9 in a divisor, but not a harmless 1e-12.
    yield call(rival_features(), -floats(9, 8, 9, 1, 0, 1) / 1e3, np.full(6, 1e-5), 0, 1)
    # Over 24 rows, but only three distinct values, so the candidates are not quantiles.
    x = rng.permutation(np.repeat([-1.0, 0.0, 2.0], [1, 13, 14]))
    yield call(x[:, None], np.where(x < 0, 9.0, x), np.ones(28), 0, 1)
    # The candidates are quantiles, which the repeated value shifts, and the last is best.
    x = rng.permutation(np.concatenate([np.arange(42.0), np.zeros(4)]))
    yield call(x[:, None], np.where(x > 39, 9.0, -1.0), np.ones(46), 1.0, 1)
    # Exactly 24 distinct values are all candidates; of the quantiles of 25, the first is best.
    for n in (24, 25):
        yield call(ranks(n), one_outlier(n), np.ones(n), 1.0, 1)
    yield call(ranks(4, 2), floats(2, -1, -1, 2), np.ones(4), 0.0, 1)
    # The middle feature wins by 1e-7, which is not a tie.
    yield call(1.0 * (ranks(4, 3) > [0, 2, 0]), floats(1, 0, 0, 1.0000001), np.ones(4), 0, 1)


@check("best_newton_split", weight=2, verify=right_split)
def test_split_min_leaf_and_lam(rng):
    """min_leaf, lam and the hessians each decide the split"""
    g, h = one_outlier(7), np.full(7, 0.25)
    yield call(ranks(7), g, h, 1.0, 3)
    yield call(ranks(7), g[::-1].copy(), h, 1.0, 3)
    # Two distinct values are enough for three rows a side.
    yield call(ranks(6) // 3, floats(1, 2, 1, -3, 0, -1), np.ones(6), 1.0, 3)
    # Cutting off the first row is best, unless lam is large or that row's hessian is.
    g, h = floats(3, 1, 1, -2, -2), floats(0.1, 1, 1, 1, 1)
    yield call(ranks(5), g, h, 0, 1)
    yield call(ranks(5), g, h, 10, 1)
    # Equal gradients are worth parting when their hessians differ.
    yield call(ranks(2, 3) * [0, 0, 1], np.ones(2), floats(0.1, 2), 0, 1)


@check("best_newton_split", verify=right_split)
def test_split_features(rng):
    """Only the given features are searched, in whatever order they come"""
    g = floats(-3, -2, -2, 2, 3, 4)
    # Column 1 parts g best, then column 3, then 2, then 0.
    X = np.array([[0, 1, 0, 1, 0, 1], [0, 0, 0, 1, 1, 1], [0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 1]])
    data = X.T * floats(1, 2, 3, 4) + reals(rng, 1).round(), g, np.ones(6), 1.0, 1
    yield call(*data, [3, 0, 2])
    yield call(*data, features=(2, 3))
    yield call(*data, features=[0])
    # As rng.choice gives them. An array is neither true nor false, unless it is [0].
    yield call(*data, np.array([2, 0]))
    yield call(*data, np.array([0]))


@check("best_newton_split", weight=2, verify=right_split)
def test_split_or_none(rng):
    """None exactly when nothing is admissible or gains, however small the gain"""
    h = np.ones(4)
    yield call(ranks(4), np.zeros(4), h, 1.0, 1)
    yield call(ranks(4), np.full(4, 2.0), h, 1.0, 1)
    yield call(np.ones((4, 2)), gradients(rng, 4), h, 0, 1)
    yield call(ranks(4), floats(-2, -1, 1, 3), h, 1.0, 3)
    yield call(ranks(1), floats(2), h[:1], 1.0, 1)
    yield call(*XOR, h, 1.0, 1)
    yield call(ranks(3), floats(-2, 0, 3), h[:3], 1.0, 1)
    # The right side's gradients cancel.
    yield call(floats(-1, 1, 1)[:, None], floats(3, 2, -2), h[:3], 1.0, 1)
    # The gains are 0.4e-9 and 1.7e-9: further apart than a tie, by far more than rounding.
    yield call(ranks(3) / 1024, floats(0, 0, 5e-5), h[:3], 0, 1)
    yield call(ranks(3), floats(5e-5, 0, 0), h[:3], 0, 1)
    yield call(ranks(4) * 1e6, floats(1e4, 1e4, 1.1e4, 1.1e4), h, 0, 1)
