"""staged_scores, early_stopping and bias_variance."""

import numpy as np

from graders.data import reals
from graders.hw3_boosting.inputs import floats, gradients, ranks
from graders.hw3_boosting.rules import pair_of
from grovekit import Ensemble, Node
from grovelab.checks import call, check

right_rounds = pair_of("best_round", "last_round")
right_parts = pair_of("bias_squared", "variance")


def stump(rng, feature, threshold):
    low, high = gradients(rng, 2).tolist()
    return Node(0.5, feature, threshold, Node(low), Node(high))


@check("staged_scores", weight=3, general=True)
def test_stages_seeded(rng):
    """Models of several trees"""
    yield call(Ensemble(1.5, 0.5, [stump(rng, 0, 0.5), stump(rng, 0, 2.5)]), ranks(4))
    deep = Node(0.25, 1, 0.125, stump(rng, 0, -1.125), stump(rng, 2, 1.125))
    trees = [deep, stump(rng, 2, 0.125), stump(rng, 0, 0.125)]
    yield call(Ensemble(-0.75, 0.1, trees), reals(rng, 6, 3))


@check("staged_scores")
def test_stages_shapes(rng):
    """No trees, a single row, trees that are one leaf, and many equal trees"""
    yield call(Ensemble(2.5, 0.1, []), ranks(3))
    yield call(Ensemble(0.0, 0.0123456, [Node(0.0)] + [Node(0.3)] * 11), ranks(1, 2))


@check("staged_scores")
def test_stages_ints(rng):
    """An int for the base score or the learning rate, and rows on a threshold"""
    trees = [Node(0.0, 0, 1.0, Node(-1.25), Node(2.5)), stump(rng, 0, 0.0)]
    return [
        call(Ensemble(base, rate, trees), ranks(3)) for base, rate in ((0, 0.5), (-700, 2), (2, 0))
    ]


@check("early_stopping", weight=3, general=True, verify=right_rounds)
def test_stopping_seeded(rng):
    """Losses that fall and then rise"""
    for best in (rng.integers(1, 4), rng.integers(4, 12), rng.integers(12, 24)):
        patience = int(rng.integers(2, 7))
        rounds = np.arange(best + patience + 3)
        losses = 0.3 + abs(rounds - best) / 10 + rng.integers(0, 5, len(rounds)) / 100
        yield call(losses.round(2).tolist(), patience)


@check("early_stopping", verify=right_rounds)
def test_stopping_patience(rng):
    """A new best restarts the wait, but none counts after the stop"""
    losses = [0.9, 0.5, 0.7, 0.6, 0.4, 0.8, 0.7, 0.6, 0.1, 0.2]
    return [call(losses, 1), call(losses, 2), call(floats(*losses), 3), call(losses * 3, 12)]


@check("early_stopping", verify=right_rounds)
def test_stopping_equal_losses(rng):
    """An equal loss is not a new best, but one lower by very little is"""
    yield call([0.7, 0.5, 0.5, 0.5, 0.5], 2)
    yield call([0.5, 0.499999999999, 0.499999999998, 0.6, 0.7], 1)


@check("early_stopping", verify=right_rounds)
def test_stopping_ends(rng):
    """The best is the first or the last loss, or the losses end before patience does"""
    yield call([0.4], 1)
    yield call([0.2, 0.5, 0.4, 0.3], 2)
    yield call([3e12, 2e12, 1.5e12], 1)
    yield call([0.5, 0.0, 0.25, 0.25, -0.75, -0.5], 3)
    yield call([0.0, 0.25, 0.125], 2)
    # The last loss only equals the best.
    yield call(floats(0.6, 0.3, 0.4, 0.3), 5)


def fits(rng, repeats, n):
    """`predictions, truth`, with biases of both signs and spreads that differ between points."""
    truth = reals(rng, n)
    noise = reals(rng, repeats, n) / 5 + np.arange(repeats)[:, None] * np.arange(1, n + 1)
    return np.round(truth + np.resize([3, -12], n) + noise, 2), truth


@check("bias_variance", weight=3, general=True, verify=right_parts)
def test_bias_seeded(rng):
    """More points than repeats, and more repeats than points"""
    return [call(*fits(rng, 2, 3)), call(*fits(rng, 5, 2))]


@check("bias_variance", verify=right_parts)
def test_bias_shapes(rng):
    """One repeat, one point, and as many repeats as points"""
    return [call(*fits(rng, 1, 3)), call(*fits(rng, 3, 1)), call(*fits(rng, 3, 3))]


@check("bias_variance", verify=right_parts)
def test_bias_or_variance_alone(rng):
    """Variance without bias, bias without variance, and very little of either"""
    truth = floats(1, -2, 4)
    yield call(truth + np.array([[0.125], [-0.125]]), truth)
    yield call(np.tile(truth + floats(1000, -1000, 0), (2, 1)), truth)
    # Two fits are the same, all agree on one point, and both results are tiny.
    yield call(np.array([[1.0, 0.0], [1.0, 0.0], [1.0, 0.0037]]), floats(1, 0))
