"""How much a tree depends on its rows, and how voting profits from that."""

from collections.abc import Callable
from functools import partial

import numpy as np

from grovekit import datasets
from grovekit.experiments.hw1_trees.common import GROWING, VOTING, bayes_accuracy
from grovekit.experiments.measures import accuracy
from grovekit.experiments.progress import CUT_SHORT, progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.lectures import generator
from grovekit.plots import draw_regions, panels
from grovekit.records import Node

REPEATS = 30


@experiment(*GROWING)
def instability(mine: Mine, full: bool = False) -> Exhibits:
    """Move k of the circle's 600 rows, regrow, and compare with the first tree."""
    data = datasets.circle()
    first = mine.grow_tree(data.X, data.y, mine.gini, 4, 10)
    first_classes = first.predict(data.X_test) > 0.5

    def regrow(k: int, rng: np.random.Generator) -> Node:
        X, moved = data.X.copy(), rng.permutation(len(data.y))[:k]
        X[moved] = rng.uniform(-3, 3, (k, 2))
        tree: Node = mine.grow_tree(X, data.y, mine.gini, 4, 10)
        return tree

    rows: list[list[float | None]] = []
    for row, k in enumerate((1, 5, 30, 120)):
        grow = partial(regrow, k, generator("instability", row))
        trees = _in_time(grow, REPEATS, f"Moving {k} rows", None if full else 5)
        if trees is None:
            rows.append([k, None, None, None])
            continue
        same_feature = np.mean([tree.feature == first.feature for tree in trees])
        spread = np.std([float(tree.threshold) for tree in trees])
        same_class = np.mean([accuracy(t.predict(data.X_test), first_classes) for t in trees])
        rows.append([k, float(same_feature), float(spread), float(same_class)])
    yield Table(
        f"Regrown {REPEATS} times for each k (max_depth 4, min_leaf 10)",
        ["rows moved, k", "same root feature", "spread of root threshold", "same test class"],
        rows,
        "instability",
        "Ties can move these figures, the spread by a lot.",
    )
    if any(None in row for row in rows):
        yield CUT_SHORT


@experiment(*VOTING)
def bagging(mine: Mine, full: bool = False) -> Exhibits:
    """The vote of 1, 5, 25 and 100 bootstrap trees on the circle."""
    data = datasets.circle()
    bayes = bayes_accuracy(data)

    def one_more(rng: np.random.Generator) -> Node:
        # One tree a call makes the same draws as one call for all, and lets the bar move.
        tree: Node = mine.fit_bagging(data.X, data.y, 1, 8, 5, rng)[0]
        return tree

    committees = []
    rows: list[list[float | None]] = []
    for row, size in enumerate((1, 5, 25, 100)):
        grow = partial(one_more, generator("bagging", row))
        trees = _in_time(grow, size, f"Growing {size} trees", None if full else 15)
        if trees is None:
            rows.append([size, None, None])
            continue
        committees.append(trees)
        test = accuracy(mine.majority_vote(trees, data.X_test), data.y_test)
        rows.append([size, test, test - bayes])
    yield Table(
        "Bagging (max_depth 8, min_leaf 5)",
        ["trees", "test accuracy", "minus Bayes"],
        rows,
        "bagging",
        "Ties can move any row a little.",
    )
    if len(committees) < len(rows):
        yield CUT_SHORT

    def draw() -> None:
        trees, axes = committees[-1], panels(3, width=3.3)
        draw_regions(trees[0].predict, data.X, data.y, "one bootstrap tree", axes[0])
        draw_regions(trees[-1].predict, data.X, data.y, "another", axes[1])
        vote = partial(mine.majority_vote, trees)
        # Coarser, since a vote in plain loops asks every tree about every pixel.
        draw_regions(vote, data.X, data.y, f"the vote of {len(trees)}", axes[2], pixels=100)

    yield draw


def _in_time(
    grow: Callable[[], Node], count: int, label: str, seconds: float | None
) -> list[Node] | None:
    """`count` trees from `grow`, or None if they take more than `seconds`."""
    trees = [grow() for _ in progress(range(count), label, seconds)]
    return trees if len(trees) == count else None
