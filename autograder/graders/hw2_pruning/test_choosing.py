"""choose_alpha."""

import numpy as np

from graders.data import labels, reals
from graders.hw2_pruning.trees import SMALL, built, seeded
from grovekit import Fold
from grovelab.checks import call, check
from solutions.hw2_pruning import error_cost, squared_cost

STAGES = (5, 75), (105, 165), (405, 900)
"""In hundredths. A seeded fold shrinks between 0.8 and 1, and between 1.7 and 4, by either cost."""


def fold(*valid, shape=SMALL):
    """A built tree with validation rows, each given as `(x, label)`."""
    rows = np.array(valid, dtype=float)
    return Fold(*built(shape), rows[:, :1].copy(), rows[:, 1].copy())


def seeded_fold(rng, winner):
    """Its tree has 3, 2 or 1 leaves at the alphas of `STAGES`, and does best at stage `winner`."""
    first, middle, common = rng.integers((6, 4, 0), (9, 6, 2)).tolist()
    rare = 1 - common
    shape = [common] * first, ([rare] * middle, [common])
    # The first collapse turns the last leaf's rows to `rare`; the second turns all to `common`.
    valid = [
        (rng.integers(1, first), rng.integers(2)),
        (first + rng.integers(1, middle), common if winner == 2 else rare),
        (first + middle + rng.integers(1, 9), rare if winner == 1 else common),
    ]
    return fold(*rng.permutation(valid), shape=shape)


@check("choose_alpha", weight=4, general=True)
def test_choice_on_seeded_folds(rng):
    """Small folds, under each cost"""
    for winner, cost in ((0, error_cost), (1, squared_cost), (2, error_cost)):
        alphas = [int(rng.integers(*stage)) / 100 for stage in STAGES]
        yield call([seeded_fold(rng, winner) for _ in range(2)], alphas, cost)


@check("choose_alpha", weight=2)
def test_choice_among_ties(rng):
    """The largest of the alphas that tie, in whatever order they come"""
    yield call([fold((6, 1))], [0.4, 1.2, 1.5, 2.6], error_cost)
    yield call([fold((6, 1))], [1.5, 2.6, 0.4, 1.2], error_cost)
    yield call([fold((2, 0))], [0.4, 2.6, 1.5], error_cost)


@check("choose_alpha", weight=2)
def test_choice_by_total(rng):
    """Wrong rows of either class are totalled over folds of different sizes"""
    small, large = fold((8, 1)), fold((8, 0), (9, 0), (10, 0), (2, 0))
    yield call([small, fold((9, 1)), large], [0.4, 1.5], error_cost)
    yield call([fold((8, 0)), fold((8, 1), (9, 1))], [0.4, 1.5], error_cost)
    yield call([fold((8, 0)), fold((9, 0)), fold((8, 1))], [0.4, 1.5], error_cost)


@check("choose_alpha")
def test_choice_among_many(rng):
    """Many alphas, and folds with unlike trees"""
    # The errors rise and then fall again.
    yield call([fold((8, 0), (6, 0), (7, 0))], [0.4, 1.5, 2.6], error_cost)
    # With many possible answers, two different mistakes seldom agree, so hints go to the right one.
    for cost in (squared_cost, error_cost, squared_cost):
        folds = [Fold(*seeded(rng, 9, 4), reals(rng, n, 2), labels(rng, n, 2)) for n in (3, 7, 5)]
        # No critical alpha of so few labels has 3 for its third and last decimal, so none ties.
        alphas = (np.arange(0, 1200, 200) + 10 * rng.integers(0, 20, 6) + 3) / 1000
        yield call(folds, rng.permutation(alphas).tolist(), cost)


@check("choose_alpha")
def test_choice_in_detail(rng):
    """The given cost decides the pruning, alpha 0 can win, and predicting 0.5 means class 0"""
    for cost in (error_cost, squared_cost):
        yield call([fold((8, 1), (6, 1))], [0.4, 0.9, 1.5], cost)
    yield call([fold((8, 0), (6, 1))], [3, 0, 1.5], squared_cost)
    for row in ((1, 0), (2, 1)):
        yield call([fold(row, shape=([0], [1]))], [0.2, 1.5], error_cost)
