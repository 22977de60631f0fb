"""Seeded inputs. Values have few decimals, so that a failing call is short enough to paste."""

import numpy as np

from grovekit import Array


def labels(rng: np.random.Generator, n: int, ones: int) -> Array:
    return rng.permutation(np.arange(n) < ones).astype(float)


def reals(rng: np.random.Generator, *shape: int) -> Array:
    """Between -5 and 5, in hundredths; all distinct if there are at most a thousand."""
    size = int(np.prod(shape))
    return (rng.choice(1001, size, replace=size > 1001).reshape(shape) - 500) / 100


def few_values(rng: np.random.Generator, *shape: int, count: int = 4) -> Array:
    """Whole numbers below `count`: repeats, ties, and rows that sit on a threshold."""
    return rng.integers(0, count, shape).astype(float)


def generator(rng: np.random.Generator) -> np.random.Generator:
    """One to pass as an argument. Feedback shows it by its own seed, not the course's."""
    return np.random.default_rng(int(rng.integers(10_000)))
