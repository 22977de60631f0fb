"""best_split and grow_tree."""

import numpy as np

from graders import figures
from graders.data import few_values, labels, reals
from graders.hw1_trees.rules import right_split, right_tree
from grovekit import Node, datasets
from grovelab.checks import call, check
from solutions.hw1_trees import entropy, gini, misclassification, variance

XOR = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]), np.array([0.0, 1.0, 1.0, 0.0])


def column(*values):
    return np.array(values, dtype=float)[:, None]


@check("best_split", weight=3, general=True, verify=right_split)
def test_split_on_seeded_data(rng):
    """Small data sets, under each criterion"""
    for n, criterion in ((6, gini), (11, entropy), (12, misclassification)):
        yield call(reals(rng, n, 2), labels(rng, n, n // 2), criterion)
    yield call(reals(rng, 9, 2), reals(rng, 9), variance)


@check("best_split", verify=right_split)
def test_split_among_repeats_and_quantiles(rng):
    """Repeated values, and more distinct values than candidates"""
    yield call(few_values(rng, 14, 3), labels(rng, 14, 6), gini)
    X = reals(rng, 47, 1)
    yield call(X, (X[:, 0] > np.median(X)).astype(float), gini)


@check("best_split", verify=right_split)
def test_split_none(rng):
    """None when nothing is to be gained"""
    yield call(reals(rng, 3, 2), np.ones(3), gini)
    yield call(np.ones((4, 2)), labels(rng, 4, 2), gini)
    yield call(*XOR, gini)


@check("grow_tree", weight=3, general=True, verify=right_tree)
def test_tree_on_seeded_data(rng):
    """Small data sets, under each criterion"""
    for n, criterion in ((8, gini), (14, entropy)):
        yield call(reals(rng, n, 2), labels(rng, n, n // 2), criterion, 3)
    yield call(reals(rng, 9, 2), reals(rng, 9), variance, 2)


def cut_back(node, depth):
    if node.is_leaf or depth == 0:
        return Node(node.value)
    children = cut_back(node.left, depth - 1), cut_back(node.right, depth - 1)
    return Node(node.value, int(node.feature), node.threshold, *children)


def leaves(node):
    return 1 if node.is_leaf else leaves(node.left) + leaves(node.right)


@check("grow_tree")
def test_tree_depth_table(rng):
    """The lecture's table of depth against accuracy, to depth 5"""
    X, y, X_test, y_test, _ = datasets.circle()

    def gives_the_table(actual, expected, *args):
        right_tree(actual, expected, *args)
        for row in figures.rows("depth_accuracy")[:4]:
            tree, at = cut_back(actual, row["depth"]), f"at depth {row['depth']}"
            figures.require_figure(leaves(tree), row["leaves"], f"the number of leaves {at}")
            for name, rows, truth in (("train", X, y), ("test", X_test, y_test)):
                accuracy = np.mean((tree.predict(rows) > 0.5) == truth)
                figures.require_figure(accuracy, row[f"{name}_accuracy"], f"{name} accuracy {at}")

    text = "from grovekit import datasets; grow_tree(*datasets.circle()[:2], gini, 5)"
    yield call(X, y, gini, 5).verified_by(gives_the_table).shown_as(text)
