"""prune and pruning_path."""

from functools import partial

import numpy as np

from graders import figures
from graders.hw2_pruning.rules import right_path, right_subtree
from graders.hw2_pruning.trees import (
    IDLE_SPLIT,
    SMALL,
    WEAK_ROOT,
    built,
    deceptive,
    repeated_split,
    seeded,
)
from grovekit import datasets, grown
from grovekit.literal import literal
from grovelab.checks import call, check
from solutions.hw2_pruning import count_leaves, error_cost, prune, pruning_path, squared_cost


def with_long_path(rng, n, leaves, cost, real_targets=False):
    """A seeded tree that shrinks twice or more, at alphas well apart, and not at 0; its alphas."""
    while True:
        given = seeded(rng, n, leaves, real_targets)
        alphas, counts = zip(*pruning_path(*given, cost), strict=True)
        if len(alphas) > 2 and counts[0] == leaves and np.diff(alphas).min() > 0.01:
            return given, alphas


@check("prune", weight=4, general=True, verify=right_subtree)
def test_prune_seeded_trees(rng):
    """Small trees, under each cost"""
    for n, leaves, cost, real_targets in (
        (8, 4, squared_cost, False),
        (9, 5, error_cost, False),
        (13, 9, squared_cost, True),
    ):
        given, alphas = with_long_path(rng, n, leaves, cost, real_targets)
        # Between the last two critical alphas: something goes, something stays, nothing ties.
        yield call(*given, round((alphas[-2] + alphas[-1]) / 2, 3), cost)


@check("prune", weight=2, verify=right_subtree)
def test_prune_weighs_whole_branches(rng):
    """A node is compared with its whole branch, after that branch's own pruning"""
    yield call(*built(SMALL), 1.75, error_cost)
    yield call(*built((([0, 0, 0], [1]), ([0], [1, 1, 1]))), 1.5, error_cost)
    # Both sides pay for their splits, and yet the root goes.
    yield call(*built((([0, 0], [1, 1]), ([1, 1], [0, 0]))), 1.6, error_cost)
    yield call(*built(WEAK_ROOT), 0.4, squared_cost)
    yield call(*built(WEAK_ROOT), 0.6, squared_cost)
    yield call(*deceptive(), 3.1, squared_cost)
    yield call(*repeated_split(), 3.1, squared_cost)


@check("prune", verify=right_subtree)
def test_prune_exact_ties(rng):
    """An exact tie collapses, at alpha 0 too"""
    # Every node's size is a power of two, so that any formula for a cost is exact.
    yield call(*built(([0, 0], [1, 1])), 2, error_cost)
    yield call(*built(IDLE_SPLIT), 0.0, error_cost)
    yield call(*built(([0, 1], ([0], [1]))), 0.5, error_cost)
    yield call(*built(([0, 0], [2, 2])), 4.0, squared_cost)


@check("prune", verify=right_subtree)
def test_prune_extremes(rng):
    """A single leaf, and splits that only just pay for themselves"""
    yield call(*built([1, 0, 1]), 1.0, error_cost)
    yield call(*built(([0, 0], [1, 1])), 1.999999995, error_cost)
    yield call(*built(SMALL, scale=0.001), 1e-6, squared_cost)
    yield call(*built(SMALL, scale=1000), 749999.0, squared_cost)


@check("prune", weight=2)
def test_prune_lecture_table(rng):
    """The lecture's table: 95, 70, 9, 5 and 1 leaves"""
    X, y, X_test, y_test, _ = datasets.circle()
    tree = grown.tree("circle")

    def gives(row, actual, expected, *args):
        right_subtree(actual, expected, *args)
        # The only ties lie inside collapsed branches, so a right result is the expected tree.
        accuracy = np.mean((expected.predict(X_test) > 0.5) == y_test)
        figures.require_figure(count_leaves(actual), row["leaves"], "the number of leaves")
        figures.require_figure(accuracy, row["test_accuracy"], "the test accuracy")

    shown = 'grown.tree("circle")'
    for row in figures.rows("pruning"):
        alpha = row["alpha"]
        text = (
            "from grovekit import datasets, grown; "
            f"prune({shown}, *datasets.circle()[:2], {alpha}, squared_cost)"
        )
        pruning = call(tree, X, y, alpha, squared_cost)
        yield pruning.verified_by(partial(gives, row)).shown_as(text)
        # The best subtrees are nested, so the last rows can start from a small one. That leaves
        # time for answers that measure the whole tree again after each collapse.
        if row["leaves"] < 10:
            tree = prune(tree, X, y, alpha, squared_cost)
            shown = literal(tree)


@check("pruning_path", weight=4, general=True, verify=right_path)
def test_path_of_seeded_trees(rng):
    """Small trees, with labels and with real targets"""
    for n, leaves, real_targets in ((9, 4, False), (12, 8, True)):
        given, _ = with_long_path(rng, n, leaves, squared_cost, real_targets)
        yield call(*given, squared_cost)


@check("pruning_path", weight=2, verify=right_path)
def test_path_follows_weakest_links(rng):
    """Critical alphas change as the tree shrinks, and a whole branch may go at once"""
    yield call(*built(SMALL), error_cost)
    yield call(*built(WEAK_ROOT), squared_cost)
    yield call(*built((([0], ([2, 2], [0])), [5, 5])), squared_cost)
    # On each side, a node below the root goes at a price that an earlier collapse has changed.
    yield call(*built(((([0], [1]), [3]), ([20], ([24], [26])))), squared_cost)
    yield call(*repeated_split(), squared_cost)


@check("pruning_path", verify=right_path)
def test_path_with_equal_alphas(rng):
    """Nodes that collapse at the same alpha"""
    yield call(*built((([0, 0, 0], [1]), ([0], [1, 1, 1]))), error_cost)
    yield call(*built((([0], [1]), [0, 0])), squared_cost)
    yield call(*built(([0, 0], ([1, 1], [0, 0]))), error_cost)
    yield call(*built((([0], [1]), ([0, 0], [1, 1]))), error_cost)


@check("pruning_path", verify=right_path)
def test_path_at_zero(rng):
    """A single leaf, and splits that are already gone at alpha 0"""
    yield call(*built([1, 0, 1]), squared_cost)
    yield call(*built(IDLE_SPLIT), error_cost)
    yield call(*built(([0, 0], [0, 1])), error_cost)


@check("pruning_path", verify=right_path)
def test_path_with_close_alphas(rng):
    """Alphas that are tiny, large, or close but not equal"""
    yield call(*built(SMALL, scale=0.002), squared_cost)
    # Past 1,000, but not so large that a search to within 1e-12 could never end.
    yield call(*deceptive(9), squared_cost)
    yield call(*built((([0], [1]), ([5], [6.0000001]))), squared_cost)
