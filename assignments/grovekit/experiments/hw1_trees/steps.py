"""Regression trees: a smooth surface built from flat steps."""

import numpy as np

from grovekit import datasets
from grovekit.experiments.hw1_trees.common import cut_back
from grovekit.experiments.measures import groups, mean_squared_error
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import GREY, panels

NOISE_VARIANCE = 0.3**2


@experiment("variance", "split_gain", "best_split", "grow_tree")
def regression(mine: Mine) -> Exhibits:
    """Variance trees of growing depth on sin(x0) + x1/2."""
    data = datasets.sine_plane()
    deepest = mine.grow_tree(data.X, data.y, mine.variance, 10, 5)
    trees = {limit: cut_back(deepest, limit) for limit in (1, 2, 4, 6, 10)}
    errors, values = [], []
    for limit, tree in trees.items():
        predictions = tree.predict(data.X_test)
        train = mean_squared_error(tree.predict(data.X), data.y)
        # The test targets carry no noise; adding its variance makes the two errors comparable.
        test = mean_squared_error(predictions, data.y_test) + NOISE_VARIANCE
        errors.append([limit, groups(tree, data.X), train, test])
        values.append(
            [limit, groups(tree, data.X), len(np.unique(predictions)), np.ptp(data.y_test)]
        )
    yield Table(
        "Mean squared error by depth (min_leaf 5)",
        ["depth", "leaves", "training error", "test error"],
        errors,
        "regression_depth",
    )
    yield Table(
        "Different values predicted for 3000 test rows",
        ["depth", "leaves", "distinct predictions", "range of the truth"],
        values,
        "distinct_predictions",
    )

    def draw() -> None:
        x0 = np.linspace(-4.5, 4.5, 600)
        for ax, limit in zip(panels(3, width=3.3, height=3), (2, 4, 10), strict=True):
            ax.axvspan(-3, 3, color="#F0F0F0")
            ax.plot(x0, np.sin(x0) + 0.5, "--", color=GREY, label="truth")
            ax.plot(x0, trees[limit].predict(np.column_stack([x0, np.ones(600)])), label="tree")
            ax.set(title=f"depth {limit}", xlabel="x0", ylabel="y at x1 = 1", ylim=(-1.5, 2))
        ax.legend(frameon=False, loc="lower center", ncols=2)

    yield draw
