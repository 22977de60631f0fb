"""best_stump."""

import numpy as np

from graders.data import few_values, reals, rival_features
from graders.hw4_adaboost.inputs import XOR, line, positive_weights, signs
from graders.hw4_adaboost.rules import Candidates, right_stump
from grovelab.checks import call, check


def decided_by_weights(rng, n, d, left):
    """One best stump, on the last feature, which neither equal weights nor a constant matches."""
    while True:
        X, y, weights = reals(rng, n, d), signs(rng, n), positive_weights(rng, n)
        candidates = Candidates(X, y)
        errors, plain = candidates.errors(weights), candidates.errors(np.ones(n))
        best, second = np.argsort(errors)[:2]
        constant = min(weights[y > 0].sum(), weights[y < 0].sum()) / weights.sum()
        stump = candidates.stumps[best]
        if errors[best] + 1e-3 < min(errors[second], constant) and plain[best] > plain.min() + 1e-3:
            # Reordering the columns and negating the labels move the winner where it is wanted.
            return np.roll(X, d - 1 - stump.feature, axis=1), y * stump.left * left, weights


@check("best_stump", weight=4, general=True, verify=right_stump)
def test_stump_on_seeded_data(rng):
    """Small weighted data sets, with the leaves either way round"""
    for n, d, left in ((7, 2, -1), (8, 2, 1), (11, 3, 1)):
        yield call(*decided_by_weights(rng, n, d, left))


@check("best_stump", weight=2, verify=right_stump)
def test_stump_candidates(rng):
    """The candidates are all of a feature's distinct values but the largest"""
    yield call(*line("+--", x=(-2, 7, 3)), np.ones(3))
    yield call(rival_features()[1:5], np.repeat([1.0, -1.0], 2), np.ones(4))
    # The best cut comes last both in the rows and in a Python set of them.
    yield call(*line("-++", x=(8, 1, 2)), np.ones(3))
    # Calling every row +1 would beat each true stump. The best cut parts two equal labels.
    yield call(*line("++-++"), np.array([1.0, 2.0, 1.0, 2.0, 2.0]))
    # The kit's quantile candidates have no cut above the 44th of 45 values.
    x = rng.permutation(45)
    yield call(x[:, None].astype(float), np.where(x == 44, 1.0, -1.0), np.ones(45))


@check("best_stump", verify=right_stump)
def test_stump_among_repeats(rng):
    """Repeated values, and constant columns"""
    # A cut between two equal values would look perfect.
    for weight in (1.0, 3.0):
        yield call(*line("---+++", x=(1, 1, 2, 2, 2, 3)), np.array([1, 1, weight, 1, 1, 1]))
    # Dropping only one copy of the largest value would leave a cut that sends every row left.
    yield call(*line("++-+++", x=(1, 2, 3, 4, 5, 5)), np.array([3.0, 3, 1, 3, 1, 1]))
    X = np.column_stack([np.full(4, 5.0), [2.0, 0.0, 1.0, 0.0], np.zeros(4)])
    yield call(X, np.array([1.0, -1.0, 1.0, 1.0]), np.array([1.0, 3.0, 1.0, 2.0]))
    X = np.vstack([np.eye(3), few_values(rng, 9, 3)])
    yield call(X, signs(rng, 12), positive_weights(rng, 12))


@check("best_stump", verify=right_stump)
def test_stump_without_signal(rng):
    """Two different leaves, even with one class, one majority on both sides, or XOR"""
    # Both sides are mostly +1, and the right one has more to lose; then the left one.
    for x in ((1, 1, 2), (2, 2, 1)):
        yield call(*line("+-+", x), np.array([2.0, 1.0, 4.0]))
    yield call(*line("+++"), np.array([2.0, 3.0, 1.0]))
    yield call(*line("--+-"), np.array([2.0, 4.0, 1.0, 3.0]))
    yield call(*XOR, np.full(4, 0.25))


@check("best_stump", weight=2, verify=right_stump)
def test_stump_weighs_exactly(rng):
    """The least weighted error decides, at any scale and however narrowly"""
    # Taking 1e-9 for a weight, not a share, ties these, so the best comes first and then last.
    for weights in ([4e-10, 2e-10, 1e-10, 3e-10], [4e-10, 1e-10, 2e-10, 3e-10]):
        yield call(*line("-+-+"), np.array(weights))
    yield call(*line("-+-+"), np.array([4e6, 1e6, 2e6, 3e6]))
    yield call(*line("-+-+"), np.array([2.0, 1.0, 1.000001, 2.0]))
    yield call(*line("-+-+"), np.array([2.0, 1.000001, 1.0, 2.0]))
    yield call(*line("--+"), np.array([1.0, 1e-7, 1.0]))
    # The first feature is all but perfect, and the second is perfect.
    yield call(np.tri(3, 2, -1), np.array([-1.0, -1.0, 1.0]), np.array([1.0, 1e-7, 1.0]))
    # Two light rows against one that outweighs them, by less than 1e-9.
    yield call(*line("+++", x=(1, 1, 2)), np.array([1e-10, 1e-10, 5e-10]))
    # Gini impurity and entropy prefer the cut at 1, which leaves one side pure.
    yield call(*line("-+-+"), np.array([20.0, 9.0, 10.0, 11.0]))
