"""Averaging trees against adding them."""

from collections.abc import Sequence

import numpy as np

from grovekit.datasets import bowl, wave, wave_truth
from grovekit.experiments.hw3_boosting.fitting import (
    CLASSIFIER,
    REGRESSOR,
    against_bayes,
    fit_classifier,
    fit_regressor,
    in_time,
    stages,
)
from grovekit.experiments.progress import CUT_SHORT, progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.lectures import generator
from grovekit.plots import BLUE, GREY, ORANGE, panels
from grovekit.records import Array, Node

# Each is a kind of model, its depth and its number of trees.
MODELS = (("forest", 2, 25), ("forest", 8, 25), ("boosting", 2, 20), ("boosting", 2, 200))
REPEATS = 40


@experiment("fit_forest", "bias_variance", *REGRESSOR)
def bias_and_variance(mine: Mine, full: bool = False) -> Exhibits:
    """Four models, each fitted to `wave` 40 times with fresh noise."""
    X, _, X_test, truth, _ = wave()
    generators = [generator("bias_variance", row) for row in range(len(MODELS))]

    def refit(kind: str, depth: int, n_trees: int, rng: np.random.Generator) -> Array:
        y = wave_truth(X) + rng.normal(0, 0.3, len(X))
        if kind == "forest":
            return _average(mine.fit_forest(X, y, n_trees, depth, 3, rng), X_test)
        model = fit_regressor(mine, X, y, n_trees, 0.3, depth)
        return np.array(stages(mine, model, X_test)[-1])  # a view would keep every stage alive

    repeats = [
        [refit(*model, rng) for model, rng in zip(MODELS, generators, strict=True)]
        for _ in progress(range(REPEATS), "Refitting", None if full else 10)
    ]
    names = [f"{kind}: {n_trees} trees of depth {depth}" for kind, depth, n_trees in MODELS]
    fits = dict(zip(names, np.stack(repeats, axis=1), strict=True))
    rows = []
    for name, predictions in fits.items():
        bias_squared, variance = map(float, mine.bias_variance(predictions, truth))
        rows.append([name, bias_squared, variance, bias_squared + variance])
    complete = len(repeats) == REPEATS
    yield Table(
        f"Bias and variance over {len(repeats)} training sets",
        ["model", "bias²", "variance", "total"],
        rows,
        "bias_variance" if complete else None,
        "Ties can move the last digits." if complete else CUT_SHORT,
    )

    def draw() -> None:
        axes = panels(2, 2, width=4.8, height=2.7)
        for ax, (name, predictions) in zip(axes, fits.items(), strict=True):
            errors = predictions - truth
            ax.plot(X_test, errors[:15].T, color=BLUE, alpha=0.25, linewidth=0.6)
            ax.plot(X_test, errors.mean(axis=0), color=ORANGE)
            ax.axhline(0, color=GREY, linewidth=1)
            ax.set(title=name, xlabel="x", ylabel="prediction − truth", ylim=(-0.8, 0.8))

    yield draw


@experiment("fit_forest", *CLASSIFIER)
def forest_or_boosting(mine: Mine, full: bool = False) -> Exhibits:
    """A forest and three boosted models on `bowl`."""
    data = bowl()

    def boost(depth: int) -> Array:
        return stages(mine, fit_classifier(mine, data, 300, depth), data.X_test)

    rng, mean = generator("forest_vs_boosting"), data.y.mean()
    trees = []
    for _ in progress(range(200), "Growing the forest", None if full else 4):
        trees += mine.fit_forest(data.X, data.y - mean, 1, 10, 3, rng)
    # Less a half, so that its classes part at 0 as a boosted score's do.
    forest = _average(trees, data.X_test) + mean - 0.5
    boosted = in_time(boost, (3, 1), full)

    rows = [["forest, depth 10", *against_bayes(forest, data.y_test), len(trees)]]
    for depth, m in ((3, 100), (3, 300), (1, 300)):
        score = boosted[depth][m] if depth in boosted else None
        rows.append([f"boosting, depth {depth}", *against_bayes(score, data.y_test), m])
    columns = ["model", "test accuracy", "minus Bayes", "trees"]
    note = "Ties move the forest's row: right code scores from about 0.879 to 0.880."
    if len(trees) == 200:
        yield Table("A forest against boosting", columns, rows, "forest_vs_boosting", note)
    else:
        yield Table("A smaller forest against boosting", columns, rows)

    forest_right, boosting_right = ((s > 0) == data.y_test for s in (forest, boosted[3][300]))
    rows = [
        [name, np.sum(among & boosting_right), np.sum(among & ~boosting_right)]
        for name, among in (("forest right", forest_right), ("forest wrong", ~forest_right))
    ]
    title = "Test rows, by the forest and by 300 boosted trees of depth 3"
    yield Table(title, ["", "boosting right", "boosting wrong"], rows)
    if len(trees) < 200 or len(boosted) < 2:
        yield CUT_SHORT


def _average(trees: Sequence[Node], X: Array) -> Array:
    average: Array = np.mean([tree.predict(X) for tree in trees], axis=0)
    return average
