"""bin_edges and bin_values."""

import numpy as np

from graders.data import reals
from graders.hw5_histograms.inputs import NAN, floats, quarters, ranks, with_holes
from graders.hw5_histograms.rules import integer_bins
from grovelab.checks import call, check


@check("bin_edges", weight=3, general=True)
def test_edges_seeded(rng):
    """Quantiles of many distinct values"""
    for n, max_bins in ((4, 2), (7, 4), (22, 16)):
        yield call(reals(rng, n), max_bins)


@check("bin_edges", weight=2)
def test_edges_few_values(rng):
    """At most max_bins distinct values, down to a single one"""
    yield call(floats(9, -1, 0, 4), 4)
    yield call(rng.permutation(np.repeat(quarters(rng, 3), [1, 2, 4])), 5)
    yield call(floats(3e-9, 1e-9, 2e-9), 256)
    yield call(1e9 + floats(2, 0, 1), 3)
    yield call(floats(7), 2)
    yield call(ranks(258), 512).shown_as("bin_edges(np.arange(258.0), 512)")


@check("bin_edges", weight=2)
def test_edges_repeats(rng):
    """Repeated values count towards the quantiles, and make one edge each"""
    yield call(floats(1, 0, 0, 4, 0, 2, 0, 0, 3, 0), 4)
    # The largest value is a quantile, and then the smallest is the only one.
    yield call(floats(8, 1, 8, 2, 8, 3, 8, 5), 4)
    yield call(floats(1, 1, 5, 1, 2) * 0.0123456, 2)
    yield call(floats(5, 1, 4, 2, 3, 6) * 1e-9, 4)


@check("bin_edges", weight=2)
def test_edges_missing(rng):
    """NaN takes no part, even when there is nothing else"""
    yield call(with_holes(rng, quarters(rng, 9), 3), 4)
    yield call(floats(NAN, 6, 2, NAN, 6, 6), 2)
    yield call(floats(7, NAN, 7, 7), 2)
    yield call(floats(NAN, NAN), 4)


@check("bin_values", weight=3, general=True)
def test_bins_seeded(rng):
    """Values between the edges and beyond them"""
    for n, n_edges in ((5, 2), (14, 6)):
        values = reals(rng, n + n_edges)
        yield call(rng.permutation([*values[:n], -6.5, 6.5]), np.sort(values[n:]))


@check("bin_values", weight=2)
def test_bins_on_edges(rng):
    """A value on an edge is in the lower bin, and one just above it in the upper"""
    yield call(floats(5, 0, -2, 0), floats(-2, 0, 5))
    yield call(floats(1e-10, 0, -1), floats(0))
    yield call(1e9 + floats(1, 0, -1), floats(1e9))


@check("bin_values", weight=2)
def test_bins_missing(rng):
    """NaN gets the missing bin, also when the top bins are empty or there are no edges"""
    yield call(floats(9, NAN, 1, 3), floats(2, 5))
    yield call(floats(NAN, -3), floats(-2, 0, 2))
    yield call(floats(-3, NAN, 0, 7), floats())
    yield call(floats(NAN), floats(0))


@check("bin_values", verify=integer_bins)
def test_bins_are_integers(rng):
    """Bin numbers are integers, and may exceed 255"""
    yield call(floats(3, 1, 9), floats(2, 5))
    yield call(floats(300, 128.5, NAN), ranks(260)).shown_as(
        "bin_values(np.array([300, 128.5, np.nan]), np.arange(260.0))"
    )
