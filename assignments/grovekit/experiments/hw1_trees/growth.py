"""Trees of growing size on the noisy circle."""

from grovekit import datasets
from grovekit.experiments.hw1_trees.common import (
    GROWING,
    bayes_accuracy,
    cut_back,
    held_out_accuracy,
)
from grovekit.experiments.measures import accuracy, groups
from grovekit.experiments.progress import progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import GREY, draw_regions, draw_tree, panels


@experiment(*GROWING)
def first_tree(mine: Mine) -> Exhibits:
    """One small tree, as a diagram and as regions of the plane."""
    data = datasets.circle()
    tree = mine.grow_tree(data.X, data.y, mine.gini, 3)
    yield lambda: draw_tree(tree)
    yield lambda: draw_regions(tree.predict, data.X, data.y, "Orange where the tree predicts 1")


@experiment(*GROWING)
def depth(mine: Mine) -> Exhibits:
    """Training and test accuracy as the depth limit rises."""
    data = datasets.circle()
    bayes = bayes_accuracy(data)
    yield Table("The true rule on the test rows", ["Bayes accuracy"], [[bayes]], "circle_bayes")

    deepest = mine.grow_tree(data.X, data.y, mine.gini, 15)
    trees = {limit: cut_back(deepest, limit) for limit in range(16)}
    train = {limit: accuracy(tree.predict(data.X), data.y) for limit, tree in trees.items()}
    test = {limit: held_out_accuracy(tree, data) for limit, tree in trees.items()}
    listed = (1, 2, 3, 5, 8, 15)
    note = "Ties can move the rows from depth 8 on."
    yield Table(
        "Accuracy by depth",
        ["depth", "leaves", "training accuracy", "test accuracy", "minus Bayes"],
        [[d, groups(trees[d], data.X), train[d], test[d], test[d] - bayes] for d in listed],
        "depth_accuracy",
        note,
    )
    yield Table(
        "The same trees, as errors",
        ["depth", "leaves", "training error", "test minus training error"],
        [[d, groups(trees[d], data.X), 1 - train[d], train[d] - test[d]] for d in listed],
        "depth_gap",
        note,
    )

    def draw_curves() -> None:
        ax = panels(width=6)
        ax.plot(list(train), list(train.values()), "o-", label="training rows")
        ax.plot(list(test), list(test.values()), "s-", label="test rows")
        ax.axhline(bayes, linestyle="--", color=GREY, label="true rule, on the test rows")
        ax.set(xlabel="depth limit", ylabel="accuracy", xticks=list(trees))
        ax.legend(frameon=False)

    def draw_fits() -> None:
        for ax, limit in zip(panels(3, width=3.3), (2, 4, 15), strict=True):
            title = f"depth {limit}: {groups(trees[limit], data.X)} leaves"
            draw_regions(trees[limit].predict, data.X, data.y, title, ax)

    yield draw_curves
    yield draw_fits


@experiment(*GROWING)
def stopping_rules(mine: Mine) -> Exhibits:
    """Three ways to stop early, and a tree that hardly stops."""
    data = datasets.circle()
    rules = [
        ("max_depth 3", 3, 1, 0.0),
        ("max_depth 20, min_leaf 30", 20, 30, 0.0),
        ("max_depth 20, min_gain 0.01", 20, 1, 0.01),
        ("max_depth 20", 20, 1, 0.0),
    ]
    rows = []
    for label, *limits in progress(rules, "Growing"):
        tree = mine.grow_tree(data.X, data.y, mine.gini, *limits)
        rows.append([label, groups(tree, data.X), held_out_accuracy(tree, data)])
    note = "Ties can move the last two rows."
    yield Table("Stopping rules", ["rule", "leaves", "test accuracy"], rows, "stopping_rules", note)
