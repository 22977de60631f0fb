"""Missing values: the default direction, imputation and surrogate splits."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grovekit import datasets
from grovekit.experiments.hw5_histograms.calls import TREE_TASKS, mean_tree
from grovekit.experiments.measures import accuracy
from grovekit.experiments.progress import CUT_SHORT, progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import BLUE, GREY, ORANGE, draw_tree, panels
from grovekit.records import Array

CAUSES = ("at random", "when large", "by diagnosis")
DEPTH, BINS, REPEATS = 3, 16, 20


@experiment(*TREE_TASKS)
def missing_values(mine: Mine, full: bool = False) -> Exhibits:
    """The default direction against imputation, for three causes of missing values."""
    data = _ten_features()

    def score(X: Array, X_test: Array) -> float:
        return accuracy(mean_tree(mine, X, data.y, DEPTH, BINS).predict(X_test), data.y_test)

    def compare(cause: str, rng: np.random.Generator) -> list[float]:
        X = _knock_out(data.X, data.y, cause, rng)
        X_test = _knock_out(data.X_test, data.y_test, cause, rng)
        medians = np.nanmedian(X, axis=0)
        filled = [np.where(np.isnan(rows), medians, rows) for rows in (X, X_test)]
        flagged = np.hstack([filled[0], np.isnan(X)]), np.hstack([filled[1], np.isnan(X_test)])
        return [score(X, X_test), score(*filled), score(*flagged)]

    scores = np.array([[compare(cause, rng) for cause in CAUSES] for rng in _repeats(full)])
    methods = ["default direction", "median", "median and flags"]
    yield _means("Test accuracy with values knocked out", "missing", CAUSES, methods, scores)
    yield f"With nothing missing, the test accuracy is {score(data.X, data.X_test):.3f}."

    def draw() -> None:
        X = _knock_out(data.X, data.y, "when large", np.random.default_rng(0))
        ax = panels(width=7, height=3.2)
        draw_tree(mean_tree(mine, X, data.y, 2, BINS), data.features, ax, missing=True)
        ax.set_title("Values missing when large: a leaf shows its share of malignant masses")

    yield draw


@experiment(*TREE_TASKS)
def changed_habits(mine: Mine, full: bool = False) -> Exhibits:
    """Trees trained under one cause of missing values, and tested under another."""
    data, causes = _ten_features(), ("at random", "by diagnosis")

    def compare(cause: str, rng: np.random.Generator) -> list[float]:
        tree = mean_tree(mine, _knock_out(data.X, data.y, cause, rng), data.y, DEPTH, BINS)
        tests = [_knock_out(data.X_test, data.y_test, later, rng) for later in causes]
        return [accuracy(tree.predict(X), data.y_test) for X in tests]

    scores = np.array([[compare(cause, rng) for cause in causes] for rng in _repeats(full)])
    columns = [f"in testing: {cause}" for cause in causes]
    yield _means("Test accuracy of default directions", "in training", causes, columns, scores)


@experiment(*TREE_TASKS, "surrogate_split")
def surrogates(mine: Mine) -> Exhibits:
    """The best surrogate for a stump's split, on test rows that have lost its feature."""
    sets = {"cancer": datasets.breast_cancer(), "wine": datasets.wine(), "bowl": datasets.bowl()}
    found, agreements, accuracies = {}, [], []
    for name in progress(list(sets), "Searching"):
        data = sets[name]
        stump = mean_tree(mine, data.X, data.y, 1, 32)
        feature, threshold = int(stump.feature), float(stump.threshold)
        other, cut, flipped, agreement = mine.surrogate_split(data.X, feature, threshold)
        other, cut = int(other), float(cut)
        found[name] = feature, threshold, other, cut

        truly = data.X_test[:, feature] <= threshold
        imitated = (data.X_test[:, other] <= cut) != bool(flipped)
        blindly = np.full(len(truly), np.mean(data.X[:, feature] <= threshold) > 0.5)
        shares = [agreement, np.mean(imitated == truly), np.mean(blindly == truly)]
        agreements.append([name, _name(data, feature), _name(data, other), *_rounded(shares)])
        ways = [np.where(left, stump.left.value, stump.right.value) for left in (truly, imitated)]
        ways.append(np.where(blindly, stump.left.value, stump.right.value))
        accuracies.append([name, *_rounded([accuracy(way, data.y_test) for way in ways])])
    yield Table(
        "Share of rows sent the same way as by the stump's own split",
        ["data", "split on", "surrogate on", "training", "test", "test, all to the larger side"],
        agreements,
        note="If several surrogates tie, the choice among them can move the test figures.",
    )
    yield Table(
        "The stump's test accuracy",
        ["data", "feature present", "lost: surrogate", "lost: all to the larger side"],
        accuracies,
    )

    def draw() -> None:
        for ax, (name, data) in zip(panels(3, width=3.4, height=3), sets.items(), strict=True):
            feature, threshold, other, cut = found[name]
            x, z = data.X[:, feature], data.X[:, other]
            ax.scatter(x, z, c=np.where(x <= threshold, BLUE, ORANGE), s=7, linewidths=0)
            ax.axvline(threshold, color=GREY)
            ax.axhline(cut, color="black", linestyle="--")
            ax.set(title=name, xlabel=_name(data, feature), ylabel=_name(data, other))

    yield draw


def _ten_features() -> datasets.Data:
    """The breast cancer data with its first ten features, the means over each mass's nuclei."""
    X, y, X_test, y_test, features = datasets.breast_cancer()
    return datasets.Data(X[:, :10], y, X_test[:, :10], y_test, features[:10])


def _knock_out(X: Array, y: Array, cause: str, rng: np.random.Generator) -> Array:
    """A copy of `X` with about 30% of its entries made NaN."""
    chances: dict[str, Any] = {
        "at random": 0.3,
        "when large": np.where(np.quantile(X, 0.7, axis=0) < X, 0.9, 0.05),
        "by diagnosis": np.where(y == 1, 0.05, 0.45)[:, None],
    }
    return np.where(rng.random(X.shape) < chances[cause], np.nan, X)


def _repeats(full: bool) -> Iterator[np.random.Generator]:
    return map(np.random.default_rng, progress(range(REPEATS), "Growing", None if full else 15))


def _means(
    title: str, corner: str, labels: tuple[str, ...], columns: list[str], scores: Array
) -> Table:
    """The means of `scores`, shape (repeats, labels, columns), with a note on their precision."""
    note = f"Means of {len(scores)} repeats."
    if len(scores) > 1:
        error = scores.std(axis=0, ddof=1).max() / np.sqrt(len(scores))
        note += f" Their largest standard error is {error:.3f}."
    if len(scores) < REPEATS:
        note += f" {CUT_SHORT}"
    rows = [[label, *_rounded(row)] for label, row in zip(labels, scores.mean(axis=0), strict=True)]
    return Table(title, [corner, *columns], rows, note=note)


def _rounded(shares: Any) -> list[float]:
    return [round(float(share), 3) for share in shares]


def _name(data: datasets.Data, feature: int) -> str:
    return data.features[feature] if data.features else f"x{feature}"
