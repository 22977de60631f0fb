"""Which boundaries suit cuts along the axes."""

import numpy as np

from grovekit import datasets
from grovekit.experiments.hw1_trees.common import GROWING, cut_back, held_out_accuracy
from grovekit.experiments.hw1_trees.logistic import fit_logistic
from grovekit.experiments.measures import accuracy, groups
from grovekit.experiments.progress import progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import draw_regions, panels
from grovekit.records import Array

# More dots than this would hide the steps.
ROWS_DRAWN = 400


@experiment(*GROWING)
def boundaries(mine: Mine) -> Exhibits:
    """A tree against logistic regression on three shapes."""
    shapes = {
        "XOR": datasets.boundary_xor(),
        "diagonal": datasets.boundary_diagonal(),
        "circle": datasets.boundary_circle(),
    }
    models, rows = {}, []
    for name, data in progress(list(shapes.items()), "Fitting"):
        tree = mine.grow_tree(data.X, data.y, mine.gini, 6, 10)
        models[name] = tree.predict, fit_logistic(data.X, data.y)
        rows.append([name, *(accuracy(model(data.X_test), data.y_test) for model in models[name])])
    yield Table(
        "Test accuracy (tree: max_depth 6, min_leaf 10)",
        ["boundary", "tree", "logistic regression"],
        rows,
        "boundaries",
    )

    def draw() -> None:
        axes = panels(3, 2, width=3.3, height=3.2)
        for column, (name, data) in enumerate(shapes.items()):
            tree, line = models[name]
            draw_regions(tree, data.X, data.y, f"{name}: tree", axes[column])
            draw_regions(line, data.X, data.y, f"{name}: logistic", axes[3 + column])

    yield draw


@experiment(*GROWING)
def staircase(mine: Mine) -> Exhibits:
    """Ever deeper trees on a diagonal with no noise."""
    data = datasets.clean_diagonal()
    deepest = mine.grow_tree(data.X, data.y, mine.gini, 10, 5)
    trees = {limit: cut_back(deepest, limit) for limit in (1, 2, 4, 6, 8, 10)}
    test = {limit: held_out_accuracy(tree, data) for limit, tree in trees.items()}
    yield Table(
        "A diagonal boundary (min_leaf 5)",
        ["depth", "leaves", "test accuracy", "test error"],
        [
            [limit, groups(tree, data.X), test[limit], 1 - test[limit]]
            for limit, tree in trees.items()
        ],
        "staircase",
        "Ties can move the deeper rows.",
    )

    def draw() -> None:
        for ax, limit in zip(panels(3, width=3.3), (2, 4, 8), strict=True):
            title = f"depth {limit}: {groups(trees[limit], data.X)} leaves"
            draw_regions(trees[limit].predict, data.X[:ROWS_DRAWN], data.y[:ROWS_DRAWN], title, ax)
            ax.plot([-3, 3], [3, -3], color="black", linewidth=0.8)

    yield draw


@experiment(*GROWING)
def rotation(mine: Mine) -> Exhibits:
    """The same diagonal, before and after turning the axes by 45 degrees."""
    original = datasets.clean_diagonal()
    rotated = original._replace(X=_rotate(original.X), X_test=_rotate(original.X_test))
    inputs = {"original": original, "rotated": rotated}
    trees = {name: mine.grow_tree(d.X, d.y, mine.gini, 4, 5) for name, d in inputs.items()}
    yield Table(
        "Rotating the features (max_depth 4, min_leaf 5)",
        ["features", "test accuracy", "leaves"],
        [
            [name, held_out_accuracy(t, inputs[name]), groups(t, inputs[name].X)]
            for name, t in trees.items()
        ],
        "rotation",
    )

    def draw() -> None:
        axes = panels(2, width=3.5)
        for ax, (name, data) in zip(axes, inputs.items(), strict=True):
            draw_regions(trees[name].predict, data.X[:ROWS_DRAWN], data.y[:ROWS_DRAWN], name, ax)
        axes[1].set(xlabel="u", ylabel="v")

    yield draw


def _rotate(X: Array) -> Array:
    rotated: Array = np.column_stack([X[:, 0] + X[:, 1], X[:, 0] - X[:, 1]]) / np.sqrt(2)
    return rotated
