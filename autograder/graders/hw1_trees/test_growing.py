"""grow_tree."""

import numpy as np

from graders import figures
from graders.data import few_values, labels, reals, rival_features
from graders.hw1_trees.built import XOR, in_both_children, in_order
from graders.hw1_trees.rules import right_tree
from grovekit import Node, datasets
from grovelab.checks import call, check
from solutions.hw1_trees import entropy, gini, misclassification, variance


@check("grow_tree", weight=3, general=True, verify=right_tree)
def test_tree_on_seeded_data(rng):
    """Small data sets, with classes and with real targets"""
    yield call(reals(rng, 8, 2), labels(rng, 8, 3), gini, 3)
    yield call(reals(rng, 9, 2), labels(rng, 9, 4), entropy, 3)
    yield call(reals(rng, 7, 2), reals(rng, 7), variance, 2)


@check("grow_tree", verify=right_tree)
def test_tree_depth_and_purity(rng):
    """Stopping at the depth limit, at equal labels or with nothing to split on, and no sooner"""
    yield call(*in_order(0, 1, 1), gini, 0)
    yield call(*in_both_children(1, 0, 0), gini, 1)
    # Alternating labels come off one row at a time, so the tree is eleven splits deep.
    yield call(*in_order(*[0, 1] * 6), gini, 30)
    yield call(*in_order(2.5, 2.5, 2.5), variance, 2)
    yield call(np.array([[1.0], [0.0], [1.0], [1.0]]), np.array([1.0, 0.0, 0.0, 1.0]), gini, 3)
    # Nearly pure is not pure.
    x = 1.0 * (np.arange(30) == 7)
    yield call(x[:, None], x, gini, 1)
    yield call(*in_order(1e6, 1e6 + 1), variance, 1)
    # The root's mean is 0 and its right child's is 1, yet neither is pure.
    yield call(*in_order(-2, 0.5, 1.5), variance, 2)


@check("grow_tree", verify=right_tree)
def test_tree_min_leaf_and_min_gain(rng):
    """min_leaf and min_gain, at the root and below it"""
    yield call(*in_order(1, 0, 0, 0), gini, 1, 2)
    yield call(*in_both_children(1, 0, 0, 0), gini, 3, min_leaf=2)
    # Two distinct values are enough for three rows a side.
    X, y = in_order(0, 0, 0, 1, 1, 1)
    yield call(X // 3, y, gini, 1, 3)
    # The root gains 0.222 and each child at best 0.056.
    X, y = in_both_children(0, 0, 1, 0, 0, 0)
    yield call(X, y, gini, 3, min_gain=0.1)
    yield call(X, y, gini, 2, 1, 0.04)
    yield call(*in_order(0, 0, 1.5, 1.5), variance, 2, min_gain=1)
    # The impurity, 1.69, is above min_gain, but the best gain, 0.56, is not.
    yield call(*in_order(0, 3, 0, 0), variance, 2, min_gain=1)
    # The left child stops, and the right one goes on.
    yield call(*in_order(0, 0.1, 10, 20), variance, 2, min_gain=1)
    # By default even a gain of 9e-9 is enough.
    yield call(*in_order(0, 0, 0.0002), variance, 1)


@check("grow_tree", verify=right_tree)
def test_tree_criterion_and_ties(rng):
    """The criterion decides at every level; ties and XOR may go either way"""
    # In each child, gini would cut elsewhere.
    yield call(*in_both_children(0, 1, 0, 0, 0, 1, 0), entropy, 2)
    yield call(few_values(rng, 12, 2, count=3), labels(rng, 12, 5), misclassification, 3)
    yield call(*XOR, gini, 2)
    yield call(rival_features(), np.repeat([0.0, 1.0], 3), gini, 1)
    # The middle feature wins by 3e-8, which is not a tie.
    X, y = in_order(1, 0, 0, 1.0000001)
    yield call(1.0 * (X > [0, 2, 0]), y, variance, 1)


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
