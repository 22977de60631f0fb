"""choose_alpha."""

import numpy as np

from graders.data import labels, reals
from graders.hw2_pruning.trees import SMALL, built, seeded
from grovekit import Fold
from grovelab.checks import call, check
from solutions.hw2_pruning import error_cost, pruning_path, squared_cost


def fold(*valid, shape=SMALL):
    """A built tree with validation rows, each given as `(x, label)`."""
    rows = np.array(valid, dtype=float)
    return Fold(*built(shape), rows[:, :1].copy(), rows[:, 1].copy())


def seeded_fold(rng, first, middle, last):
    """Its tree has leaves of these sizes, and does best once the last two have become one."""
    common = int(rng.integers(2))
    rare = 1 - common
    shape = [common] * first, ([rare] * middle, [common] * last)
    # The first collapse turns the last leaf's rows to `rare`; the second turns all to `common`.
    valid = [
        (rng.integers(1, first), rng.integers(2)),
        (first + rng.integers(1, middle), rare),
        (first + middle + rng.integers(1, 9), rare),
    ]
    return fold(*rng.permutation(valid), shape=shape)


@check("choose_alpha", weight=4, general=True)
def test_choice_on_seeded_folds(rng):
    """Small folds, under each cost"""
    # The winner has another rank and another place in each call, so that no guess finds it.
    ranks, places = rng.permutation([1, 2, 3]), rng.permutation(5)
    for rank, place, cost in zip(
        ranks, places, (error_cost, squared_cost, error_cost), strict=False
    ):
        last = int(rng.integers(1, 4))
        middle = 2 * last + int(rng.integers(2, 5))
        folds = [seeded_fold(rng, middle + 1, middle, last) for _ in range(2)]
        # In hundredths: the tree has two leaves from `low` to `high`.
        _, low, high = (round(100 * alpha) for alpha, _ in pruning_path(*folds[0][:3], cost))
        below = rng.choice(low - 1, rank, replace=False)
        above = high + 2 + rng.choice(500, 4 - rank, replace=False)
        losers = rng.permutation([*below, *above])
        alphas = np.insert(losers, place, rng.integers(low + 2, high - 1)) / 100
        yield call(folds, alphas.tolist(), cost)


@check("choose_alpha", weight=2)
def test_choice_among_ties(rng):
    """The largest of the alphas that tie, in whatever order they come"""
    yield call([fold((6, 1))], [0.4, 1.2, 1.5, 2.6], error_cost)
    yield call([fold((6, 1))], [1.5, 2.6, 0.4, 1.2], error_cost)
    # Every alpha gets every row wrong.
    yield call([fold((2, 1))], [0.4, 2600.0, 1.5], error_cost)


@check("choose_alpha", weight=2)
def test_choice_by_total(rng):
    """Wrong rows of either class are totalled over folds of different sizes"""
    small, large = fold((8, 1)), fold((8, 0), (9, 0), (10, 0), (2, 0))
    yield call([small, fold((9, 1)), large], [0.4, 1.5], error_cost)
    yield call([fold((8, 0)), fold((8, 1), (9, 1))], [0.4, 1.5], error_cost)
    # A wrong 0 and a wrong 1 do not cancel.
    yield call([fold((1, 1), (2, 0), shape=([0], [1]))], [0.4, 1.5], error_cost)
    yield call([fold((8, 0)), fold((9, 0)), fold((8, 1))], [0.4, 1.5], error_cost)
    # One wrong row decides, however many both alphas get wrong.
    yield call([fold((8, 0), *[(1, 1)] * 25)], [0.4, 1.5], error_cost)
    # Folds that are alike count each time, and the last of five decides.
    stumps = [fold((2, label), shape=([0], [1])) for label in (0, 1, 0, 1, 1)]
    yield call(stumps, [1.5, 1.25e-5], error_cost)


@check("choose_alpha")
def test_choice_among_many(rng):
    """Many alphas, and folds with unlike trees"""
    # The errors rise and then fall again. Then the last of eleven alphas wins.
    yield call([fold((8, 0), (6, 0), (7, 0))], [0.4, 1.5, 2.6], error_cost)
    yield call([fold((2, 1), shape=([0], [1]))], [k / 10 for k in (*range(11, 21), 9)], error_cost)
    # With many possible answers, two different mistakes seldom agree, so hints go to the right one.
    for cost in (squared_cost, error_cost):
        folds = [Fold(*seeded(rng, 9, 4), reals(rng, n, 2), labels(rng, n, 2)) for n in (3, 7)]
        # No critical alpha of so few labels has 3 for its third and last decimal, so none ties.
        alphas = (np.arange(0, 1200, 200) + 10 * rng.integers(0, 20, 6) + 3) / 1000
        yield call(folds, rng.permutation(alphas).tolist(), cost)


@check("choose_alpha")
def test_choice_in_detail(rng):
    """The given cost decides the pruning, alpha 0 can win, and predicting 0.5 means class 0"""
    for cost in (error_cost, squared_cost):
        yield call([fold((8, 1), (6, 1))], [0.4, 0.9, 1.5], cost)
    yield call([fold((8, 0), (6, 1))], [3, 0, 1.5], squared_cost)
    # A prediction of 6/11 means class 1. An alpha may come twice, or be the only one.
    yield call([fold((1, 0), shape=([0] * 5, [1] * 6))], [9, 0.5, 9], error_cost)
    yield call([fold((1, 0), shape=[0, 1])], [0.25], error_cost)
    for row in ((1, 0), (2, 1)):
        yield call([fold(row, shape=([0], [1]))], [0.2, 1.5], error_cost)
