"""surrogate_split."""

import numpy as np

from graders.data import reals, rival_features
from graders.hw5_histograms.inputs import NAN, columns, ranks, with_holes
from graders.hw5_histograms.rules import right_surrogate
from grovelab.checks import call, check


def related(rng, n, d, feature, twin, sign):
    """`X, feature, threshold`, where `twin` follows `feature` but for its highest row."""
    X = reals(rng, n, d)
    order = np.argsort(X[:, feature])
    X[np.roll(order, 1), twin] = np.sort(X[:, twin])[::sign]
    return X, feature, round(float(X[order[n // 2], feature]) + 0.005, 3)


@check("surrogate_split", weight=3, general=True, verify=right_surrogate)
def test_surrogate_seeded(rng):
    """Another feature rises or falls with the given one"""
    yield call(*related(rng, 7, 2, 0, 1, 1))
    yield call(*related(rng, 7, 2, 1, 0, -1))
    yield call(*related(rng, 12, 4, 1, 3, -1))


@check("surrogate_split", weight=3, verify=right_surrogate)
def test_surrogate_missing(rng):
    """Each feature is judged on the rows where it and the given one are present"""
    yield call(columns([10, 20, 30, NAN], [1, 2, 3, 4]), 1, 1.5)
    yield call(columns([1, NAN, 3, 4], [30, 25, 20, 10]), 0, 1.5)
    # Feature 2 agrees on fewer rows than feature 1, but on a larger share.
    yield call(columns(ranks(6), [1, 2, 5, 3, 4, 6], [NAN, 8, NAN, 7, NAN, NAN]), 0, 2.5)
    # Holes in feature 0 take no rows from feature 1.
    yield call(columns([1, 1, NAN, 1, NAN], [1, 2, 4, 5, 3], [1, 2, 3, 4, 5]), 2, 3.5)
    yield call(columns([NAN] * 3, [4, 6, 5], [1, 2, 3]), 2, 1.5)
    X, feature, threshold = related(rng, 14, 3, 0, 2, -1)
    yield call(columns(*(with_holes(rng, x, 3) for x in X.T)), feature, threshold)


@check("surrogate_split", weight=2, verify=right_surrogate)
def test_surrogate_candidates(rng):
    """Rows on the threshold, repeated values, ties, and the first and last candidates"""
    yield call(columns([5, 6, 7, 8], [1, 2, 2, 3]), 1, 2)
    yield call(columns([-1, 0, 1, 2, 3], [0, 0, 0, 4, 4]), 0, 0.0)
    yield call(columns(ranks(4), [9, 9, 9, 9], -ranks(4), ranks(4)), 0, 0.5)
    yield call(columns(ranks(4) * 1e-10, 1e9 + ranks(4)), 0, 1.5e-10)
    yield call(np.column_stack([rival_features(), ranks(6)]), 8, 2)
    # A copy of the given feature is another feature all the same.
    yield call(columns(ranks(3), ranks(3)), 0, 1)
    # Only the 44th of 45 values will do, which no shortlist of quantiles holds.
    yield call(columns(ranks(45) ** 2, ranks(45)), 1, 43.5)
    # Feature 0 agrees on all but one of 120 rows, and feature 1 on all.
    yield call(1.0 * (ranks(120)[:, None] > [59, 60, 60]), 2, 0.5).shown_as(
        "surrogate_split(1.0 * (np.arange(120)[:, None] > [59, 60, 60]), 2, 0.5)"
    )


@check("surrogate_split", weight=2, verify=right_surrogate)
def test_surrogate_or_none(rng):
    """The best candidate however poor, and None only if there is none"""
    yield call(columns([0, 0, 1, 1], [0, 1, 0, 1]), 0, 0.5)
    # Sending every row one way would agree more, but is no candidate. The best cut parts two
    # rows that go the same way.
    yield call(columns([1, 1, 1, 5, 1, 1, 1, NAN], 1 + ranks(8)), 0, 2.0)
    yield call(columns([5, 6, 6, 6], [1, 2, 3, 4]), 1, 9.0)
    yield call(columns([5, 6], [1, 2]), 1, -9.0)
    yield call(columns([1, 2]), 0, 1.5)
    yield call(columns([1, 2, NAN], [7, 7, 8]), 0, 1.5)
    yield call(columns([1, 2, NAN, NAN], [NAN, NAN, 3, 4]), 0, 1.5)
