"""grow_histogram_tree."""

import numpy as np

from graders.data import few_values, reals, rival_features
from graders.hw5_histograms.inputs import (
    NAN,
    columns,
    floats,
    hessians,
    quarters,
    ranks,
    step,
    with_holes,
)
from graders.hw5_histograms.rules import right_tree
from grovelab.checks import call, check


def seeded(rng, n, d, feature, holes=0, missing_left=False):
    """`X, g, h` where g changes sign at the median of one feature."""
    X = columns(*(with_holes(rng, quarters(rng, n), holes) for _ in range(d)))
    x = X[:, feature]
    is_low = np.where(np.isnan(x), missing_left, x <= np.nanmedian(x))
    return X, step(rng, is_low), hessians(rng, n)


@check("grow_histogram_tree", weight=2, general=True, verify=right_tree)
def test_tree_seeded(rng):
    """Stumps with no missing values, whichever feature is best"""
    yield call(*seeded(rng, 6, 2, 0), 1, 2, 0.5, 1)
    yield call(*seeded(rng, 10, 3, 2), 1, 4, lam=2, min_leaf=2)


@check("grow_histogram_tree", weight=3, general=True, verify=right_tree)
def test_tree_missing(rng):
    """Missing rows go left, go right, or are parted from all the others"""
    yield call(*seeded(rng, 6, 1, 0, holes=2, missing_left=True), 1, 2, 0.5, 1)
    yield call(*seeded(rng, 8, 2, 1, holes=2), 1, 4, 1.0, 1)
    yield call(columns([1, NAN, 2, NAN]), floats(1, -3, 2, -4), np.ones(4), 1, 4, 1.0, 1)
    # Fewer bins than max_bins, and a last feature that would send its missing rows the other way.
    yield call(
        columns([1, 2, NAN, 2], [5, 4, 4, NAN]), floats(-4, 5, -6, 3), np.ones(4), 1, 8, 1.0, 1
    )
    # A column of NaN alone, and one whose only present value leaves it without edges.
    X = columns([NAN] * 4, [7, NAN, NAN, 7])
    yield call(X, floats(1, -3, -4, 2), np.ones(4), 2, 2, 1.0, 1)
    # A feature that is nearly always missing is a feature still.
    yield call(columns([NAN] * 11 + [3]), floats(*[1] * 11, -9), np.ones(12), 1, 2, 1.0, 1)
    # The missing rows go left twice, and are then parted from the present ones.
    X, g = columns([0, 1, 2, 3, NAN, NAN]), floats(-9, -2, 20, 30, -12, -13)
    yield call(X, g, np.ones(6), 3, 4, 0, 1)
    X = columns(*(with_holes(rng, few_values(rng, 14), 4) for _ in range(2)))
    yield call(X, reals(rng, 14), hessians(rng, 14), 3, 4, 0.25, 2)


@check("grow_histogram_tree", weight=2, verify=right_tree)
def test_tree_stops(rng):
    """Growth stops at the depth limit, at min_leaf and when nothing gains, and not before"""
    X, g, h = columns(ranks(8)), floats(-9, -8, -5, -4, 3, 4, 7, 8), np.ones(8)
    yield call(X[:2], floats(-1, 4), h[:2], 0, 2, 1.0, 1)
    yield call(X, g, h, 2, 8, 0, 1)
    yield call(X, floats(-30, -10, -11, -10, 10, 11, 10, 30), h, 5, 8, 0, 2)
    # The largest gradient comes off each time, so the tree is five splits deep.
    yield call(X[:6], 4.0 ** ranks(6), h[:6], 30, 8, 0, 1)
    yield call(X[:3], np.zeros(3), h[:3], 2, 4, 1.0, 1)
    yield call(X[:3], np.full(3, 2.0), h[:3], 2, 4, 1.0, 1)
    yield call(X[:1], floats(3), h[:1], 2, 4, 1.0, 1)
    yield call(columns([0, 0, 1, 1], [0, 1, 0, 1]), floats(1, -1, -1, 1), h[:4], 2, 2, 1.0, 1)
    # The features gain 1.35e-9, 2.9e-9 and 1.35e-9, which is no tie.
    X = columns([0, 1, 1], [0, 0, 1], [0, 1, 1])
    yield call(X, floats(3e-5, 1.4e-5, -4.4e-5), h[:3], 1, 2, 0, 1)


@check("grow_histogram_tree", weight=2, verify=right_tree)
def test_tree_settings(rng):
    """lam and min_leaf hold in every node, and default to 1 and 5"""
    g = floats(90, -2, -1, -2, -1, -2, -1, -2, -1, -2)
    yield call(columns(ranks(10)), g, np.full(10, 0.5), 2, 16)
    # Under lam = 1 both children would split again.
    X = columns(ranks(4))
    yield call(X, floats(-9, -1, 1, 9), floats(1, 0.5, 0.5, 1), 2, 4, lam=20, min_leaf=1)
    # Equal gradients are worth parting when their hessians differ.
    yield call(X, np.ones(4), floats(0.1, 0.1, 2, 4), 2, 4, lam=0, min_leaf=1)
    # Only the last candidate, with the missing rows on the right, leaves enough rows a side.
    yield call(
        columns([0, 0, 1, NAN, NAN, NAN]), floats(1, 2, 1, -3, -4, -2), np.ones(6), 1, 2, 1, 3
    )


@check("grow_histogram_tree", weight=2, verify=right_tree)
def test_tree_candidates(rng):
    """Edges from all the rows, rows on an edge, constant columns, ties, and over 256 bins"""
    # Each child's own median would be another threshold, and a better one.
    X = columns([0, 0, 0, 1, 1, 1, 1], [1, 2, 9, 3, 4, 5, 6])
    yield call(X, floats(-20, -22, -30, 10, 18, 21, 20), np.ones(7), 2, 2, 0, 1)
    # The features have different numbers of bins, and the right child is the smaller.
    X = columns([7] * 7, [0, 1, 0, 1, 0, 1, 0], [0, 0, 1, 1, 2, 3, 3])
    yield call(X, floats(-9, -4, -8, -3, -7, 20, 12), np.ones(7), 2, 5, 0, 1)
    yield call(columns(ranks(4), -ranks(4)), floats(2, -1, -1, 2), np.ones(4), 1, 4, 0, 1)
    # The hessians show 1e-9 in a divisor, but not a harmless 1e-12.
    yield call(rival_features(), -floats(9, 8, 9, 1, 0, 1) / 1e3, np.full(6, 1e-5), 1, 2, 0, 1)
    # Not a tie: the middle feature is better by two parts in a million.
    X = 1e9 + columns([0, 1, 1], [0, 0, 1], [0, 1, 1])
    yield call(X, floats(-100, -1e-4, 100.0001), np.ones(3), 1, 2, 0, 1)
    x = np.append(ranks(260), NAN)
    yield call(x[:, None], np.where(x > 257, 5.0, -1.0), np.ones(261), 1, 512, 1.0, 1).shown_as(
        "x = np.append(np.arange(260.0), np.nan); g = np.where(x > 257, 5.0, -1.0); "
        "grow_histogram_tree(x[:, None], g, np.ones(261), 1, 512, 1.0, 1)"
    )
