"""The lectures' simulated data, and three real data sets (credits in data/CREDITS.md)."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grovekit.lectures import generator
from grovekit.records import Array


class Data(NamedTuple):
    """Training and test rows. In simulated regression, `y_test` is the noise-free truth."""

    X: Array
    y: Array
    X_test: Array
    y_test: Array
    features: tuple[str, ...] = ()


def circle_logit(X: Array) -> Array:
    logit: Array = 3 * (1.2 - (X[:, 0] ** 2 + X[:, 1] ** 2) / 3)
    return logit


def bowl_logit(X: Array) -> Array:
    logit: Array = 2 * (1.4 - (X[:, 0] ** 2 + X[:, 1] ** 2) / 2 + 0.7 * X[:, 2])
    return logit


def wave_truth(X: Array) -> Array:
    truth: Array = np.sin(1.5 * X[:, 0]) + 0.3 * X[:, 0]
    return truth


def circle() -> Data:
    """Ones inside a circle with a noisy rim: 600 rows, 2 features."""
    return _noisy_labels("circle", circle_logit, 600, 3000, 2)


def boundary_xor() -> Data:
    return _noisy_labels("boundary_xor", lambda X: 3 * np.sign(X[:, 0] * X[:, 1]), 800, 3000, 2)


def boundary_diagonal() -> Data:
    return _noisy_labels("boundary_diagonal", lambda X: 2 * (X[:, 0] + X[:, 1]), 800, 3000, 2)


def boundary_circle() -> Data:
    return _noisy_labels("boundary_circle", circle_logit, 800, 3000, 2)


def bowl() -> Data:
    """Two curved features, a linear one and an irrelevant one: 700 rows."""
    return _noisy_labels("bowl", bowl_logit, 700, 2500, 4)


def bowl_split() -> Data:
    """The training rows of `bowl`, parted into 500 to fit and 200 to validate on."""
    X, y, *_ = bowl()
    train, valid = np.split(generator("bowl_split").permutation(700), [500])
    return Data(X[train], y[train], X[valid], y[valid])


def clean_diagonal() -> Data:
    """Ones above the line x0 + x1 = 0, with no noise: 3000 rows."""
    rng = generator("clean_diagonal")
    X, X_test = rng.uniform(-3, 3, (3000, 2)), rng.uniform(-3, 3, (5000, 2))
    return Data(X, (X.sum(1) > 0).astype(float), X_test, (X_test.sum(1) > 0).astype(float))


def sine_plane() -> Data:
    """sin(x0) + x1/2 with noise of standard deviation 0.3: 500 rows."""
    rng = generator("sine_plane")
    X, noise = rng.uniform(-3, 3, (500, 2)), rng.normal(0, 0.3, 500)
    X_test = rng.uniform(-3, 3, (3000, 2))
    truth, truth_test = (np.sin(rows[:, 0]) + 0.5 * rows[:, 1] for rows in (X, X_test))
    return Data(X, truth + noise, X_test, truth_test)


def five_features() -> tuple[Array, Array]:
    """`X, y` where one feature matters much, one a little and three not at all."""
    rng = generator("five_features")
    X, noise = rng.uniform(-3, 3, (800, 5)), rng.normal(0, 1, 800)
    return X, (2 * X[:, 0] + 0.5 * X[:, 1] + noise > 0).astype(float)


def pure_noise() -> tuple[Array, Array]:
    """`X, y` with coin-flip labels, and features of 2, 5, 50 and 600 distinct values."""
    rng = generator("pure_noise")
    y = (rng.uniform(0, 1, 600) < 0.5).astype(float)
    columns = [rng.integers(0, values, 600) for values in (2, 5, 50)]
    return np.column_stack([*columns, rng.uniform(0, 1, 600)]), y


def wave() -> Data:
    """A tilted sine with noise of standard deviation 0.3: 400 rows, 1 feature."""
    X, X_test = np.linspace(-3, 3, 400)[:, None], np.linspace(-3, 3, 1500)[:, None]
    y = wave_truth(X) + generator("wave").normal(0, 0.3, 400)
    return Data(X, y, X_test, wave_truth(X_test))


def wave_outliers() -> Data:
    """`wave` with twelve targets moved up or down by 6."""
    data, rng = wave(), generator("wave_outliers")
    rows = rng.permutation(400)[:12]
    data.y[rows] += 6 * rng.choice([-1.0, 1.0], 12)
    return data


def ramp() -> tuple[Array, Array]:
    """`X, y` with y = 2x plus noise, for x from 0 to 3."""
    X = np.linspace(0, 3, 300)[:, None]
    return X, 2 * X[:, 0] + generator("ramp").normal(0, 0.2, 300)


def breast_cancer() -> Data:
    """569 breast masses by 30 measures of their cell nuclei; 1 is malignant."""
    return _real("breast_cancer")


def wine() -> Data:
    """178 Italian wines by 13 chemical measures; 1 is the second of three cultivars."""
    return _real("wine")


def digits() -> Data:
    """357 handwritten threes (0) and eights (1), as 8 x 8 grey levels."""
    return _real("digits")


def _noisy_labels(name: str, logit: Callable[[Array], Array], n: int, n_test: int, d: int) -> Data:
    rng = generator(name)

    def draw(rows: int) -> tuple[Array, Array]:
        X = rng.uniform(-3, 3, (rows, d))
        return X, (rng.uniform(0, 1, rows) < 1 / (1 + np.exp(-logit(X)))).astype(float)

    return Data(*draw(n), *draw(n_test))


def _real(name: str) -> Data:
    """Every third row is held out for testing."""
    header, *lines = (Path(__file__).parent / f"data/{name}.csv").read_text("utf-8").splitlines()
    rows = np.loadtxt(lines, delimiter=",")
    held_out = np.arange(len(rows)) % 3 == 2
    train, test = rows[~held_out], rows[held_out]
    features = tuple(header.split(",")[:-1])
    return Data(train[:, :-1], train[:, -1], test[:, :-1], test[:, -1], features)
