"""build_histogram, sibling_histogram and best_histogram_split."""

import numpy as np

from graders import figures
from graders.hw5_histograms.inputs import floats, hessians, step
from graders.hw5_histograms.rules import right_histogram_split, with_gini_gain
from grovelab.checks import call, check

EMPTY = 0, 0, 0


def lines(*bins):
    """A histogram, from each bin's `(G, H, rows)`."""
    return np.array(bins, dtype=float)


def filled(rng, g):
    """A histogram with these sums of g, and no empty bin."""
    counts = rng.integers(1, 6, len(g))
    return np.column_stack([g, (counts * hessians(rng, len(g))).round(2), counts])


@check("build_histogram", weight=3, general=True)
def test_build_seeded(rng):
    """Several rows in every bin, with unequal hessians"""
    for n, n_bins in ((4, 2), (13, 5)):
        yield call(
            rng.permutation(n) % n_bins, step(rng, np.arange(n) % 2), hessians(rng, n), n_bins
        )


@check("build_histogram", weight=2)
def test_build_empty_bins(rng):
    """Empty bins at the start, in the middle and at the end"""
    yield call(np.array([3, 1]), floats(1.5, -2.5), floats(0.5, 0.25), 4)
    yield call(np.array([1, 0, 1]), floats(1.5, -2.5, 3), floats(0.5, 0.25, 2), 4)
    yield call(np.array([256]), floats(-0.5), floats(2), 258)


@check("build_histogram")
def test_build_scales(rng):
    """Gradients that are zero or cancel, and tiny and large sums and counts"""
    yield call(np.ones(300, int), np.full(300, -0.5), np.full(300, 0.25), 3).shown_as(
        "build_histogram(np.ones(300, int), np.full(300, -0.5), np.full(300, 0.25), 3)"
    )
    yield call(np.array([1, 0, 1]), floats(2, 0, -2), floats(1, 3, 1), 2)
    yield call(
        np.array([0, 1, 0, 0]), floats(1e8, 2.5e-6, 1, -1e8), floats(1e-7, 1e6, 1e-7, 2e-7), 2
    )


@check("sibling_histogram", weight=3, general=True)
def test_sibling_seeded(rng):
    """Both children have rows in every bin"""
    for n_bins in (3, 5):
        child, other = (filled(rng, step(rng, np.arange(n_bins) % 2 == odd)) for odd in (0, 1))
        yield call((child + other).round(2), child)


@check("sibling_histogram")
def test_sibling_empty_bins(rng):
    """Bins that are empty or whose gradients cancel, and a child with all the rows or none"""
    parent = lines((-4, 2, 2), EMPTY, (6, 2.5, 3), (-1, 0.5, 1))
    yield call(parent, lines((-4, 2, 2), EMPTY, (7, 1, 1), EMPTY))
    yield call(parent, parent)
    yield call(parent, np.zeros((4, 3)))
    # No bin is empty, though a sum of g is 0 in the sibling, the parent and the child in turn.
    parent = lines((3, 2, 2), (0, 2, 2), (-2, 2, 2), (2, 3, 3))
    yield call(parent, lines((3, 1, 1), (-2, 1, 1), (0, 1, 1), (2, 1, 1)))


@check("sibling_histogram")
def test_sibling_scales(rng):
    """Tiny and large sums"""
    yield call(
        lines((1e8 + 1, 2e6, 301), (-3.4e-6, 5.5e-6, 2), (2, 9e-7, 2)),
        lines((1e8, 1e6, 1), (1e-6, 2e-6, 1), (1, 4e-7, 1)),
    )


@check("best_histogram_split", weight=3, general=True, verify=right_histogram_split)
def test_split_seeded(rng):
    """No missing rows, unequal hessians and several penalties"""
    for n_bins, lam in ((2, 1.0), (9, 2.5)):
        present = filled(rng, step(rng, np.arange(n_bins) <= n_bins // 3))
        yield call(np.vstack([present, EMPTY]), lam, 1)


@check("best_histogram_split", weight=3, general=True, verify=right_histogram_split)
def test_split_missing(rng):
    """Missing rows go left, go right, or are parted from all the others"""
    for is_low in ([1, 0, 1], [1, 1, 0, 0], [0, 0, 1, 1, 1, 0], [0, 1]):
        yield call(filled(rng, step(rng, is_low)), 1.5, 1)
    yield call(lines((1, 1, 1), (2, 1, 1), (-6, 2, 2)), 0, 1)


@check("best_histogram_split", weight=2, verify=right_histogram_split)
def test_split_settings(rng):
    """min_leaf counts rows, missing ones too; it, lam and the hessians each decide the split"""
    outlier = lines((90, 0.5, 2), (-2, 0.25, 1), (-1, 0.25, 1), (-3, 0.75, 3), (-1, 0.25, 1))
    yield call(outlier, 1.0, 3)
    yield call(outlier[[3, 2, 1, 0, 4]], 1.0, 3)
    # A side reaches min_leaf only with the missing rows, and then only by taking them.
    yield call(lines((-5, 1, 1), (9, 4, 4), (-6, 2, 2)), 1.0, 3)
    # Here an earlier candidate leaves too few rows on the right, yet the search must go on.
    yield call(lines((6, 3, 3), (3, 1, 1), (-5, 1, 1), (-6, 2, 2)), 1.0, 3)
    yield call(lines((9, 4, 4), (-8, 5, 1), (6, 2, 2)), 1.0, 3)
    yield call(lines((1, 2e-6, 1), (-3, 1e-6, 1), (2, 1e-6, 1)), 1.0, 1)
    # The hessians show 1e-9 in a divisor, but not a harmless 1e-12.
    yield call(lines((1e-3, 4e-5, 1), (1e-3, 1e-5, 1), (1e-3, 6e-5, 1)), 0, 1)
    # Cutting off the first bin is best, unless lam is large or that bin's hessian is.
    small_first = lines((3, 0.1, 1), (2, 2, 2), (-2, 1, 1), (-2, 1, 1))
    yield call(small_first, 0, 1)
    yield call(small_first, 10, 1)


def lecture_split(counts):
    """One of the two splits of the lecture's node of 400 ones and 400 zeros."""
    sides = [(counts[f"{side}_ones"], counts[f"{side}_zeros"]) for side in ("left", "right")]
    histogram = lines(*((-ones, ones + zeros, ones + zeros) for ones, zeros in sides), EMPTY)
    printed = figures.rows("two_splits_gain")[0][f"gain_{counts['split'].lower()}"]
    return call(histogram, 0, 1).verified_by(with_gini_gain(right_histogram_split, printed, 800))


@check("best_histogram_split", verify=right_histogram_split)
def test_split_candidates(rng):
    """Empty bins, ties, bins whose gradients cancel, and the lecture's two splits"""
    yield call(lines(EMPTY, (-4, 2, 2), EMPTY, EMPTY, (6, 3, 3), EMPTY, (-1, 1, 1)), 0.0, 1)
    # Present against missing, which the empty first bin also offers in mirror image.
    yield call(lines(EMPTY, (2, 2, 2), (1, 1, 1), EMPTY, (-6, 2, 2)), 0.0, 1)
    yield call(lines((2, 1, 1), (-2, 2, 2), (2, 1, 1), EMPTY), 0, 1)
    yield call(lines((0, 2, 2), (6, 2, 2), (0, 3, 3)), 1.0, 1)
    yield call(lines((0, 2, 2), (5, 1, 1)), 1.0, 1)
    yield call(lines((5, 2, 2), (0, 2, 2)), 1.0, 2)
    # Not a tie: the later cut is better by two parts in a million, and then the earlier.
    yield call(lines((-100, 1, 1), (-1e-4, 1, 1), (100.0001, 1, 1)), 0, 1)
    yield call(lines((100.0001, 1, 1), (-1e-4, 1, 1), (-100, 1, 1)), 0, 1)
    yield from map(lecture_split, figures.rows("two_splits_counts"))


@check("best_histogram_split", weight=2, verify=right_histogram_split)
def test_split_or_none(rng):
    """None exactly when nothing is admissible or gains, however small the gain"""
    yield call(lines((0, 1, 1), (0, 2, 2), (0, 1, 1)), 1.0, 1)
    yield call(lines((2, 1, 1), (4, 2, 2), (2, 1, 1)), 1.0, 1)
    yield call(lines((-2, 1, 1), (3, 2, 2), (1, 2, 2)), 1.0, 3)
    yield call(lines((5, 3, 3), EMPTY), 0.0, 1)
    yield call(lines(EMPTY, EMPTY, (5, 3, 3)), 1.0, 1)
    # The gains are 0.15e-9 and 1.84e-9: the second ties neither with the first nor with 0.
    yield call(lines((1e-5, 1, 1), (2.5e-5, 1, 1), (-3.5e-5, 1, 1), EMPTY), 0, 1)
    yield call(lines((10, 1, 1), (10.01, 1, 1), (10, 1, 1)), 0, 1)
