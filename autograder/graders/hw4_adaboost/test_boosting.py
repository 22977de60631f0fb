"""fit_adaboost."""

import numpy as np

from graders.data import few_values, reals, rival_features
from graders.hw4_adaboost.inputs import XOR, line, signs
from graders.hw4_adaboost.rules import Candidates, right_model
from grovelab.checks import call, check


def inseparable(rng, n, features):
    """Rows on which the first stump is useful, but not perfect."""
    while True:
        X, y = features(rng, n, 2), signs(rng, n)
        if np.ptp(X, axis=0).all() and 0 < Candidates(X, y).best(np.ones(n))[1] < 0.4:
            return X, y


@check("fit_adaboost", weight=4, general=True, verify=right_model)
def test_boost_on_seeded_data(rng):
    """A few rounds on small data sets"""
    for n, n_rounds in ((6, 2), (8, 3), (10, 4)):
        yield call(*inseparable(rng, n, reals), n_rounds)


@check("fit_adaboost", verify=right_model)
def test_boost_counts_rounds(rng):
    """No round, one round, one class alone, and repeated values"""
    yield call(*line("--+-+"), 0)
    # The best cut parts two equal labels.
    yield call(*line("---+---"), 1)
    yield call(*line("+++"), 1)
    yield call(*inseparable(rng, 9, few_values), 2)


@check("fit_adaboost", verify=right_model)
def test_boost_stops_when_perfect(rng):
    """A stump that misclassifies no row is kept, and is the last"""
    # With n a power of two, the error is exactly 0 however it is summed.
    yield call(*line("+-"), 3)
    yield call(rival_features()[1:5, 2:], np.array([-1.0, -1.0, 1.0, 1.0]), 2)


@check("fit_adaboost", verify=right_model)
def test_boost_stops_at_a_half(rng):
    """A stump whose error reaches 0.5 is not kept"""
    yield call(*XOR, 3)
    yield call(*line("+-+--+-+", x=(1, 1, 2, 2, 3, 3, 4, 4)), 1)
    # The only split has error 0.5 in round 2, give or take rounding: stopping is optional.
    yield call(*line("--+++", x=(1, 1, 1, 2, 2)), 3)


@check("fit_adaboost", verify=right_model)
def test_boost_goes_on(rng):
    """Nothing else stops it: not a vote that gets every row right, nor an error near 0 or 0.5"""
    yield call(*line("+-+-", x=(-1, 0, 1, 2)), 6)
    # Both rounds have the error 1/4, and so the same alpha.
    yield call(*line("-+---++-"), 2)
    # The first stump misclassifies one row in 111.
    yield call(*line("-" * 55 + "+" * 55 + "-", x=[1] * 55 + [2] * 55 + [3]), 2)
    # The errors creep up on 0.5, and are about 3e-7 short of it in round 9.
    yield call(*line("--+--", x=(1, 2, 2, 3, 3)), 9)
