"""Inputs that several of this assignment's checks share."""

import numpy as np

from graders.data import reals

NAN = np.nan


def floats(*values):
    return np.array(values, dtype=float)


def columns(*values):
    return np.array(values, dtype=float).T.copy()


def ranks(n):
    return np.arange(n, dtype=float)


def quarters(rng, n):
    """Distinct multiples of 1/4, whose quantiles are exact however they are interpolated."""
    return (rng.choice(161, n, replace=False) - 80) / 4


def with_holes(rng, x, count):
    return np.where(rng.permutation(len(x)) < count, NAN, x)


def hessians(rng, n):
    """Distinct and all below 1, so that their sum is never the number of rows."""
    return (rng.choice(80, n, replace=False) + 10) / 100


def step(rng, is_low):
    """Noisy gradients, negative in the rows `is_low` and positive in the others."""
    return np.round(np.where(is_low, -4, 6) + reals(rng, len(is_low)) / 5, 2)
