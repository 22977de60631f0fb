"""The experiments of hw2_pruning."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from grovekit import datasets, grown
from grovekit.compare import as_pruning_path
from grovekit.datasets import Data
from grovekit.experiments.measures import accuracy, groups
from grovekit.experiments.progress import progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import BLUE, GREEN, GREY, ORANGE, draw_regions, draw_tree, panels
from grovekit.records import Array, Node

LECTURE_ALPHAS = (0.0, 0.5, 2.0, 8.0, 30.0)


@experiment()
def overgrown(mine: Mine) -> Exhibits:
    """The depth-20 tree of the circle data, beside the rule that made the labels."""
    data, tree = datasets.circle(), grown.tree("circle")
    yield Table(
        "The grown tree and the best possible rule",
        ["rule", "training accuracy", "test accuracy"],
        [
            [name, accuracy(predict(data.X), data.y), accuracy(predict(data.X_test), data.y_test)]
            for name, predict in (("grown tree", tree.predict), ("Bayes rule", _bayes_rule))
        ],
    )

    def draw() -> None:
        left, right = panels(2, width=3.6)
        draw_regions(
            tree.predict, data.X, data.y, f"Grown tree: {groups(tree, data.X)} leaves", left
        )
        draw_regions(_bayes_rule, data.X, data.y, "Bayes rule", right)

    yield draw


@experiment()
def small_tree(mine: Mine) -> Exhibits:
    """The three subtrees of the worked examples."""

    def draw() -> None:
        axes = panels(3, width=2.8, height=2.4)
        for (name, tree), ax in zip(_small_subtrees().items(), axes, strict=True):
            draw_tree(tree, ["x"], ax)
            ax.set(title=name, ylim=(-2.4, 0.5))

    yield draw


@experiment("error_cost", "cost_complexity")
def price_lines(mine: Mine) -> Exhibits:
    """The cost-complexity of the small tree's subtrees, as the price of a leaf rises."""
    X, y = np.arange(1.0, 9.0)[:, None], np.array([0.0, 0, 0, 0, 1, 1, 1, 0])
    alphas = np.linspace(0, 3, 13).tolist()
    lines = {
        name: [float(mine.cost_complexity(tree, X, y, a, mine.error_cost)) for a in alphas]
        for name, tree in _small_subtrees().items()
    }

    def draw() -> None:
        ax = panels(width=5.5)
        for name, line in lines.items():
            ax.plot(alphas, line, label=name)
        lowest = np.min(list(lines.values()), axis=0)
        ax.plot(alphas, lowest, color=GREY, linewidth=8, alpha=0.25, label="the lowest")
        ax.set(title="One line per subtree", xlabel="α", ylabel="cost-complexity")
        ax.legend(frameon=False)

    yield draw


@experiment("squared_cost", "count_leaves", "cost_complexity", "prune")
def five_prices(mine: Mine) -> Exhibits:
    """The lecture's table: the circle tree pruned at five prices."""
    data = datasets.circle()
    bayes = accuracy(_bayes_rule(data.X_test), data.y_test)
    trees = {alpha: _pruned(mine, "circle", alpha) for alpha in LECTURE_ALPHAS}
    rows = []
    for alpha, tree in trees.items():
        score = _test_accuracy(tree, data)
        rows.append([alpha, int(mine.count_leaves(tree)), score, score - bayes])
    columns = ["α", "leaves", "test accuracy", "minus Bayes"]
    yield Table("Pruning with squared_cost", columns, rows, lecture="pruning")

    def draw() -> None:
        for alpha, ax in zip((0.0, 2.0, 8.0), panels(3, width=3.4), strict=True):
            title = f"α = {alpha:g}: {mine.count_leaves(trees[alpha])} leaves"
            draw_regions(trees[alpha].predict, data.X, data.y, title, ax)

    yield draw
    yield "The tree at α = 8:"
    yield lambda: draw_tree(trees[8.0])


@experiment("squared_cost", "error_cost", "count_leaves", "cost_complexity", "prune")
def two_costs(mine: Mine) -> Exhibits:
    """The same five prices under each of the two costs."""
    data = datasets.circle()
    rows = []
    for alpha in LECTURE_ALPHAS:
        trees = [
            mine.prune(grown.tree("circle"), data.X, data.y, alpha, cost)
            for cost in (mine.squared_cost, mine.error_cost)
        ]
        rows.append(
            [alpha, *map(mine.count_leaves, trees), *(_test_accuracy(t, data) for t in trees)]
        )
    columns = ["α", "leaves, squared", "leaves, error", "accuracy, squared", "accuracy, error"]
    yield Table("squared_cost against error_cost, with test accuracy", columns, rows)


@experiment("squared_cost", "count_leaves", "cost_complexity", "prune", "pruning_path")
def whole_path(mine: Mine) -> Exhibits:
    """Every tree that pruning can make of the circle tree."""
    data, path = datasets.circle(), _path(mine, "circle")
    trees = [_pruned(mine, "circle", alpha) for alpha in progress(_candidates(path), "Pruning")]
    training = [accuracy(tree.predict(data.X), data.y) for tree in trees]
    test = [_test_accuracy(tree, data) for tree in trees]
    rows = [[*entry, *scores] for entry, *scores in zip(path, training, test, strict=True)]
    yield Table(
        f"The last 8 of the path's {len(path)} trees",
        ["from α", "leaves", "training accuracy", "test accuracy"],
        rows[-8:],
    )
    alphas, counts = zip(*path, strict=True)
    if list(counts) != [mine.count_leaves(tree) for tree in trees]:
        yield "Your pruning_path and your prune disagree about the leaves: one of them is wrong."

    def draw() -> None:
        left, right = panels(2, width=4.6)
        left.step([*alphas, 2 * alphas[-1]], [*counts, counts[-1]], where="post")
        left.set(title="The pruning path", xlabel="α", ylabel="leaves", ylim=(0, None))
        _log_axis(left, [0.25, 0.5, 1, 2, 4, 8, 16])
        right.plot(counts, training, ".-", label="training")
        right.plot(counts, test, ".-", label="test")
        bayes = accuracy(_bayes_rule(data.X_test), data.y_test)
        right.axhline(bayes, color=GREY, linestyle=":", label="Bayes rule, on the test rows")
        right.set(title="Accuracy along the path", xlabel="leaves", ylabel="accuracy")
        _log_axis(right, [1, 2, 5, 10, 20, 50, 100])
        right.legend(frameon=False, loc="lower right")

    yield draw


_CROSS_VALIDATION = (
    "squared_cost",
    "count_leaves",
    "cost_complexity",
    "prune",
    "pruning_path",
    "choose_alpha",
)


@experiment(*_CROSS_VALIDATION)
def cross_validation(mine: Mine) -> Exhibits:
    """Choose the circle tree's price without looking at the test rows."""
    yield from _cross_validate(mine, "circle")


@experiment(*_CROSS_VALIDATION)
def breast_cancer(mine: Mine) -> Exhibits:
    """The whole method on real data."""
    yield from _cross_validate(mine, "breast_cancer")


@experiment("squared_cost", "count_leaves", "cost_complexity", "prune")
def xor(mine: Mine) -> Exhibits:
    """A split that looks worthless until the splits below it are made."""
    data, tree = datasets.boundary_xor(), grown.tree("boundary_xor")
    stump = replace(tree, left=Node(tree.left.value), right=Node(tree.right.value))
    trees = {
        "no split": Node(tree.value),
        "first split only": stump,
        "fully grown": tree,
        "pruned at α = 2": _pruned(mine, "boundary_xor", 2.0),
    }
    rows = []
    for name, each in trees.items():
        cost = float(mine.cost_complexity(each, data.X, data.y, 0.0, mine.squared_cost))
        rows.append([name, mine.count_leaves(each), round(cost, 2), _test_accuracy(each, data)])
    yield Table("Noisy XOR", ["tree", "leaves", "squared cost", "test accuracy"], rows)

    def draw() -> None:
        for name, ax in zip(list(trees)[1:], panels(3, width=3.4), strict=True):
            draw_regions(trees[name].predict, data.X, data.y, name, ax)

    yield draw


def _cross_validate(mine: Mine, name: str) -> Exhibits:
    data, alphas = _data(name), _candidates(_path(mine, name))
    chosen = float(mine.choose_alpha(grown.folds(name), list(alphas), mine.squared_cost))
    trees = {"grown": grown.tree(name), "pruned": _pruned(mine, name, chosen)}
    yield Table(
        f"Your choose_alpha picks α = {chosen:.3g} from {len(alphas)} candidates",
        ["tree", "leaves", "training accuracy", "test accuracy"],
        [
            [
                label,
                mine.count_leaves(tree),
                accuracy(tree.predict(data.X), data.y),
                _test_accuracy(tree, data),
            ]
            for label, tree in trees.items()
        ],
    )

    def draw() -> None:
        # A logarithmic axis has no place for the first candidate, 0.
        shown, folds, test = alphas[1:], [], []
        for alpha in progress(shown, "Drawing the curve"):
            folds.append(_fold_accuracies(mine, name, alpha))
            test.append(_test_accuracy(_pruned(mine, name, alpha), data))
        ax = panels(width=8.5, height=3.8)
        faint = ax.plot(shown, folds, color=BLUE, alpha=0.2, linewidth=1)
        faint[0].set_label("one fold")
        ax.plot(shown, np.mean(folds, axis=1), ".-", color=BLUE, label="mean of the folds")
        ax.plot(shown, test, color=ORANGE, label="test rows (not used to choose)")
        ax.axvline(chosen, color=GREEN, linestyle="--", label="your choice")
        ax.set(title="The cross-validation curve", xlabel="α", ylabel="accuracy")
        _log_axis(ax, [tick for tick in (0.5, 1, 2, 5, 10, 20, 50, 100) if tick < shown[-1]])
        ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))

    yield draw
    if data.features:
        yield "The pruned tree. A leaf shows the share of its training rows that are ones."
        names = [feature.replace(" ", "\n", 1) for feature in data.features]
        yield lambda: draw_tree(trees["pruned"], names)


def _fold_accuracies(mine: Mine, name: str, alpha: float) -> list[float]:
    return [
        accuracy(mine.prune(tree, X, y, alpha, mine.squared_cost).predict(X_valid), y_valid)
        for tree, X, y, X_valid, y_valid in grown.folds(name)
    ]


def _pruned(mine: Mine, name: str, alpha: float) -> Node:
    data = _data(name)
    tree: Node = mine.prune(grown.tree(name), data.X, data.y, alpha, mine.squared_cost)
    return tree


def _path(mine: Mine, name: str) -> list[tuple[float, int]]:
    data = _data(name)
    path = mine.pruning_path(grown.tree(name), data.X, data.y, mine.squared_cost)
    return [(alpha, int(count)) for alpha, count in as_pruning_path(path)]


def _candidates(path: list[tuple[float, int]]) -> list[float]:
    """One alpha per tree of the path, away from the ties at which the tree changes."""
    alphas = [alpha for alpha, _ in path]
    return [*(float(np.sqrt(low * high)) for low, high in pairwise(alphas)), 2 * alphas[-1]]


def _small_subtrees() -> dict[str, Node]:
    return {
        "3 leaves": Node(0.375, 0, 4.0, Node(0.0), Node(0.75, 0, 7.0, Node(1.0), Node(0.0))),
        "2 leaves": Node(0.375, 0, 4.0, Node(0.0), Node(0.75)),
        "1 leaf": Node(0.375),
    }


def _data(name: str) -> Data:
    data: Data = getattr(datasets, name)()
    return data


def _bayes_rule(X: Array) -> Array:
    return datasets.circle_logit(X) > 0


def _test_accuracy(tree: Node, data: Data) -> float:
    return accuracy(tree.predict(data.X_test), data.y_test)


def _log_axis(ax: Any, ticks: list[float]) -> None:
    ax.set_xscale("log")
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.minorticks_off()
