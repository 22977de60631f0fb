"""Seeded inputs. Values have few decimals, so that a failing call is short enough to paste."""

import numpy as np

from grovekit import Array


def labels(rng: np.random.Generator, n: int, ones: int) -> Array:
    return rng.permutation(np.arange(n) < ones).astype(float)


def mixed_labels(rng: np.random.Generator, majority: int) -> Array:
    """Both classes, in one of so many proportions that no table of them is of use."""
    n = int(rng.integers(12, 120))
    few = int(rng.integers(2, n // 2))
    return labels(rng, n, n - few if majority else few)


def reals(rng: np.random.Generator, *shape: int) -> Array:
    """Between -5 and 5, in hundredths; all distinct if there are at most a thousand."""
    size = int(np.prod(shape))
    return (rng.choice(1001, size, replace=size > 1001).reshape(shape) - 500) / 100


def few_values(rng: np.random.Generator, *shape: int, count: int = 4) -> Array:
    """Whole numbers below `count`: repeats, ties, and rows that sit on a threshold."""
    return rng.integers(0, count, shape).astype(float)


def rival_features() -> Array:
    """Six rows of eight features, of which only feature 5 parts the first three from the rest.

    It comes after a constant feature, and before a poor one and then a fair one, so a search must
    go on to the end and remember its best. A feature's two values are only 1e-10 apart.
    """
    is_high = np.arange(6)[:, None] > [1, 5, 0, 0, 0, 2, 0, 1]
    return np.where(is_high, 0.7654321001, 0.7654321)


def deceptive_targets() -> list[Array]:
    """Unequal targets that a careless test takes for empty, for equal or for class labels.

    Their sums of squares are exact, so that every formula for a variance agrees.
    """
    return [
        np.array([0.0, -3.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0]),
        np.array([-0.5, 2.5]),
        np.array([0.25, 1.0, 0.25, 0.25]),
        -131072 - np.array([0.0, 1.0, 0.5, 1 / 128]),
    ]


def generator(rng: np.random.Generator) -> np.random.Generator:
    """One to pass as an argument. Feedback shows it by its own seed, not the course's."""
    return np.random.default_rng(int(rng.integers(10_000)))
