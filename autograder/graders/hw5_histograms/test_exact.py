"""exact_split."""

import numpy as np

from graders import figures
from graders.data import reals
from graders.hw5_histograms.inputs import floats, hessians, ranks, step
from graders.hw5_histograms.rules import right_exact_split, with_gini_gain
from grovekit import datasets
from grovelab.checks import call, check

# The least size at which the leanest quadratic searches (sums of slices of the sorted rows, or
# one count per threshold) pass the CPU limit. Plain loops then need under a tenth of that limit.
MANY_ROWS = 160_000


@check("exact_split", weight=4, general=True, verify=right_exact_split)
def test_exact_seeded(rng):
    """Unsorted rows with unequal hessians, under several penalties"""
    for n, lam in ((5, 1), (9, 0.5), (45, 0.0)):
        x = reals(rng, n)
        yield call(x, step(rng, x <= np.sort(x)[n // 3]), hessians(rng, n), lam, 1)


def five_valued_feature():
    X, y = datasets.pure_noise()
    printed = figures.rows("cardinality_bias")[1]["best_gain"]
    return (
        call(X[:, 1], -y, np.ones(len(y)), 0, 1)
        .verified_by(with_gini_gain(right_exact_split, printed, len(y)))
        .shown_as(
            "from grovekit import datasets; X, y = datasets.pure_noise(); "
            "exact_split(X[:, 1], -y, np.ones(len(y)), 0, 1)"
        )
    )


@check("exact_split", weight=2, verify=right_exact_split)
def test_exact_candidates(rng):
    """Repeated and nearly equal values, ties, and the lecture's five-valued feature"""
    # In whichever order the equal values are taken, a cut between them would gain the most.
    yield call(floats(2, 1, 2, 3, 2), floats(-5, -1, 8, 2, -6), np.ones(5), 1.0, 1)
    yield call(floats(0, -1, 0, -1, 0, -1), floats(1, -2, 3, -2, 1, -1), np.ones(6), 1.0, 3)
    g, h = floats(2, -3, 4, -1), np.ones(4)
    yield call(floats(3e-10, 1e-10, 4e-10, 2e-10), g, h, 1.0, 1)
    yield call(1e9 + floats(3, 1, 4, 2), g * 1e6, h, 1.0, 1)
    yield call(ranks(4), floats(2, -1, -1, 2), h, 0, 1)
    # Not a tie: the later cut is better by two parts in a million, and then the earlier.
    for x in (ranks(3), -ranks(3)):
        yield call(x, floats(-100, -1e-4, 100.0001), h[:3], 0, 1)
    # The gradients of one side cancel.
    for sign in (1, -1):
        yield call(sign * floats(1, -1, 1), floats(2, 3, -2), floats(2, 1, 0.5), 1, 1)
    yield five_valued_feature()


@check("exact_split", weight=2, verify=right_exact_split)
def test_exact_settings(rng):
    """min_leaf, lam and the hessians each decide the split"""
    g, h = floats(90, -2, -1, -2, -1, -2, -1), np.full(7, 0.25)
    yield call(ranks(7), g, h, 1.0, 3)
    yield call(-ranks(7), g, h, 1.0, 3)
    yield call(ranks(2), floats(1, -3), floats(2e-6, 1e-6), 1.0, 1)
    # Equal gradients are worth parting when their hessians differ. These show 1e-9 in a
    # divisor, but not a harmless 1e-12.
    yield call(ranks(2), floats(1e-3, 1e-3), floats(4e-5, 1e-5), 0, 1)
    # Cutting off the first row is best, unless lam is large or that row's hessian is.
    g, h = floats(-2, 1, 3, -2, 1), floats(1, 1, 0.1, 1, 1)
    yield call(floats(3, 1, 0, 4, 2), g, h, 0, 1)
    yield call(floats(3, 1, 0, 4, 2), g, h, 10, 1)


@check("exact_split", weight=2, verify=right_exact_split)
def test_exact_or_none(rng):
    """None exactly when nothing is admissible or gains, however small the gain"""
    h = np.ones(3)
    yield call(ranks(3), np.zeros(3), h, 1.0, 1)
    yield call(ranks(3), np.full(3, 2.0), h, 1.0, 1)
    yield call(np.full(3, 7.0), floats(-2, 1, 3), h, 0, 1)
    yield call(ranks(3), floats(-2, 1, 3), h, 1.0, 2)
    yield call(floats(5), floats(2), h[:1], 1.0, 1)
    # The gains are 0.15e-9 and 1.84e-9: the second ties neither with the first nor with 0.
    yield call(ranks(3), floats(1e-5, 2.5e-5, -3.5e-5), h, 0, 1)
    yield call(ranks(3), floats(10, 10, 10.01), h, 0, 1)


# Last, because the calls after one that is out of time get less of it.
@check("exact_split", weight=3, verify=right_exact_split)
def test_exact_is_fast(rng):
    """160,000 rows, right and in time (a fresh sum or count for each threshold is too slow)"""
    # Descending values are the cheapest for Python to sort, and whole numbers sum exactly.
    x, cut = np.arange(MANY_ROWS, 0.0, -1), int(rng.integers(50_000, 110_000))
    yield call(x, x % 7 - 4 * (x <= cut), 1 + x % 2, 1.0, 1).shown_as(
        f"x = np.arange({MANY_ROWS}, 0.0, -1); "
        f"exact_split(x, x % 7 - 4 * (x <= {cut}), 1 + x % 2, 1.0, 1)"
        "  # must take O(n log n) time"
    )
