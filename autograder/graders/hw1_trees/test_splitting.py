"""best_split."""

import numpy as np

from graders.data import labels, reals, rival_features
from graders.hw1_trees.built import XOR, in_order
from graders.hw1_trees.rules import right_split
from grovelab.checks import call, check
from solutions.hw1_trees import entropy, gini, misclassification, variance


@check("best_split", weight=3, general=True, verify=right_split)
def test_split_on_seeded_data(rng):
    """Small data sets, with classes and with real targets"""
    yield call(reals(rng, 6, 2), labels(rng, 6, 3), gini)
    yield call(reals(rng, 11, 3), labels(rng, 11, 4), entropy)
    yield call(reals(rng, 9, 2), reals(rng, 9), variance)


@check("best_split", verify=right_split)
def test_split_among_candidates(rng):
    """Every feature's candidates: constant columns, repeats, and over 40 distinct values"""
    # The best feature is the last, and no cut may part its equal values.
    X = np.column_stack([np.full(6, 7.0), [0, 1, 0, 1, 0, 1], [2, -1, 0, 2, 0, -1]])
    yield call(X, np.array([1.0, 0.0, 0.0, 1.0, 1.0, 0.0]), entropy)
    # The best feature is the first, and its best cut comes after a lesser peak.
    X, y = in_order(1, 0, 0, 0, 1, 1, 1)
    yield call(np.column_stack([X, X % 2]), y, gini)
    yield call(rival_features(), np.array([-9.0, -8.0, -9.0, -1.0, 0.0, -1.0]), variance)
    # Over 40 rows, but only two distinct values, so the candidates are not quantiles.
    x = 1.0 * (np.arange(42) != 7)
    yield call(x[:, None], x, gini, 1)
    # The first feature is one row short of perfect, and the second is perfect.
    X = 1.0 * (np.arange(42)[:, None] > [19, 20])
    yield call(X, X[:, 1].copy(), entropy)
    # The candidates are quantiles, which the repeated value shifts, and the last is best.
    x = rng.permutation(np.concatenate([np.arange(42.0), np.zeros(6)]))
    yield call(x[:, None], (x > 40).astype(float), gini)
    # Exactly 40 distinct values are all candidates; of the quantiles of 41, the first is best.
    for n in (40, 41):
        yield call(*in_order(1, *[0] * (n - 1)), gini, 1)


@check("best_split", verify=right_split)
def test_split_min_leaf(rng):
    """Each side needs min_leaf rows, and exactly min_leaf is enough"""
    yield call(*in_order(1, 0, 0, 0, 0), gini, 2)
    X, y = in_order(0, 0, 0, 0, 1)
    yield call(np.column_stack([X % 2, X]), y, gini, min_leaf=2)
    # Two distinct values are enough for three rows a side.
    y = np.array([1.0, 0.0, 0.0, 1.0, 0.0, 1.0])
    yield call(2 * y[:, None] - 1, y, gini, 3)
    yield call(*in_order(1, 1, 0, 0), gini, 3)
    yield call(np.array([[1.0, 1.0, 0.0], [1.0, 1.0, 1.0]]), np.array([1.0, 0.0]), gini)


@check("best_split", verify=right_split)
def test_split_none(rng):
    """None for equal labels, constant features or a single row, and only then"""
    yield call(reals(rng, 3, 2), np.ones(3), gini)
    # Their means are rounded, so a cut can seem to gain a little.
    for value, n in ((0.1, 3), (0.7, 6)):
        yield call(*in_order(*[value] * n), variance)
    yield call(np.ones((4, 2)), labels(rng, 4, 2), gini)
    yield call(*in_order(1), gini)
    yield call(*in_order(-2, 0.5, 1.5), variance)
    yield call(*in_order(-0.5, 2.5), variance, 1)
    yield call(*in_order(50, 50, 50.0004), variance, 1)


@check("best_split", verify=right_split)
def test_split_ties_and_scales(rng):
    """Ties and XOR, which may go either way, and tiny and large gains, which may not"""
    yield call(*XOR, gini)
    X, y = in_order(1, 0, 0, 1)
    yield call(np.column_stack([X, -X - 1]), y, misclassification)
    # The middle feature wins by 3e-8, which is not a tie.
    X = np.column_stack([X > 0, X > 2, X > 0]).astype(float)
    yield call(X, np.array([1, 0, 0, 1.0000001]), variance)
    # The gains are 0.6e-9 and 2.2e-9: further apart than a tie, by far more than rounding.
    yield call(np.array([[0.00001], [0.00002], [0.00003]]), np.array([0, 0, 0.0001]), variance, 1)
    yield call(*in_order(0.0001, 0, 0), variance, 1)
    yield call(np.round(reals(rng, 5, 1) * 1e6), np.round(reals(rng, 5) * 1e4), variance)
