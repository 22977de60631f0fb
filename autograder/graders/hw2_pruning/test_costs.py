"""squared_cost, error_cost, count_leaves and cost_complexity."""

import numpy as np

from graders.data import deceptive_targets, labels, mixed_labels, reals
from graders.hw2_pruning.trees import IDLE_SPLIT, SMALL, built, deceptive, repeated_split, seeded
from grovekit import Node
from grovelab.checks import call, check
from solutions.hw2_pruning import error_cost, squared_cost


@check("squared_cost", weight=3, general=True)
def test_squared_on_seeded_targets(rng):
    """Real-valued targets"""
    yield call(reals(rng, 3))
    yield call(np.append(reals(rng, 6), 20.0))


@check("squared_cost")
def test_squared_on_labels_and_scales(rng):
    """Class labels, tiny and large targets, and ones that cancel or lie close together"""
    yield call(labels(rng, 7, 2))
    yield call(np.array([0.004, -0.001, 0.002]))
    yield call(np.array([3e6, -1e6, 5e5]))
    yield from map(call, deceptive_targets())


@check("squared_cost")
def test_squared_without_spread(rng):
    """No rows, one row and equal targets cost 0"""
    for y in ([], [2.5], [-1.5] * 3):
        yield call(np.array(y))


@check("error_cost", weight=3, general=True)
def test_error_on_seeded_labels(rng):
    """Either class in the majority"""
    return [call(mixed_labels(rng, majority)) for majority in (0, 1)]


@check("error_cost")
def test_error_at_the_extremes(rng):
    """Classes of equal size, and a minority of one row"""
    yield call(np.array([0.0, 1.0]))
    yield call(np.array([1.0, 0.0, 0.0, 1.0, 1.0, 0.0]))
    # 5 * (1 - 0.8) is close enough to 1, but cutting it to an int gives 0.
    yield call(np.array([1.0, 1.0, 0.0, 1.0, 1.0]))
    # 49 * (1 / 49) falls just short of 1 too, and 300 ones do not fit in a byte.
    yield call(1.0 * (np.arange(49) == 7))
    yield call(1.0 * (np.arange(301) != 7))
    # 25 * (7 / 25) is just above 7.
    yield call(1.0 * (np.arange(25) < 7))


@check("error_cost")
def test_error_when_pure(rng):
    """No rows, or only one class, cost 0"""
    for y in ([], [1.0], [0.0] * 3):
        yield call(np.array(y))


@check("count_leaves", weight=3, general=True)
def test_count_on_seeded_trees(rng):
    """Trees of several sizes"""
    for fewest, most in ((3, 6), (7, 12), (13, 20)):
        yield call(seeded(rng, 24, rng.integers(fewest, most + 1))[0])


@check("count_leaves")
def test_count_on_tiny_trees(rng):
    """A single leaf, and a stump whose leaves are alike"""
    yield call(Node(0.0))
    yield call(Node(0.5, 1, 0.0, *(Node(0.5, 0, 0.0, Node(0.0), Node(1.0)) for _ in range(2))))
    yield call(Node(1.0, 0, 0.0, Node(1.0), Node(1.0)))


@check("count_leaves")
def test_count_on_lopsided_trees(rng):
    """A deep, lopsided tree whose leaves repeat their values, and a repeated split"""
    shape = [1]
    for depth in range(20):
        shape = (shape, [depth % 2]) if depth % 3 else ([depth % 2], shape)
    yield call(built((shape, ([-1], [1])))[0])
    yield call(repeated_split()[0])


@check("cost_complexity", weight=3, general=True)
def test_total_on_seeded_trees(rng):
    """Small trees, under each cost"""
    yield call(*seeded(rng, 9, 3), rng.integers(10, 99) / 100, error_cost)
    yield call(*seeded(rng, 10, 5, real_targets=True), rng.integers(200, 300) / 100, squared_cost)


@check("cost_complexity")
def test_total_on_thresholds(rng):
    """Rows that sit on a threshold go left, and those just above it right"""
    yield call(*built(SMALL, position=lambda i: 1e7 * (i - 4)), 0.5, error_cost)
    yield call(*deceptive(0.01), 1.25e-5, squared_cost)


@check("cost_complexity")
def test_total_of_a_leaf(rng):
    """A tree that is only a leaf"""
    yield call(*built([1, 0, 1]), 1.5, error_cost)


@check("cost_complexity")
def test_total_at_whole_alphas(rng):
    """An alpha of 0, one that is an int, and the same split in two branches"""
    yield call(*built(IDLE_SPLIT), 0.0, squared_cost)
    yield call(*repeated_split(), 1, squared_cost)
    yield call(*built(IDLE_SPLIT), 3, squared_cost)
    yield call(*built(IDLE_SPLIT, scale=0.0123), 0, squared_cost)
    # A branch that corrects no row pays for its leaves all the same.
    yield call(*built(IDLE_SPLIT), 2, error_cost)
