"""decision_path and feature_importances."""

import numpy as np

from graders.data import labels, reals
from graders.hw1_trees.built import XOR, in_both_children, in_order
from grovekit import Node
from grovekit.compare import require_equal
from grovelab.checks import call, check
from solutions.hw1_trees import entropy, gini, grow_tree, variance


def full_tree(rng, features):
    """One level for each of `features`, with thresholds between -1 and 1."""
    if len(features) == 0:
        return Node(float(rng.integers(2)))
    threshold = int(rng.integers(-999, 1000)) / 1000
    children = full_tree(rng, features[1:]), full_tree(rng, features[1:])
    return Node(0.5, int(features[0]), threshold, *children)


@check("decision_path", weight=3, general=True)
def test_path_through_seeded_trees(rng):
    """Rows through trees of several levels"""
    tree, x = full_tree(rng, rng.permutation(3)), rng.permutation([-2.0, 3.0, 4.0])
    return [call(tree, x), call(tree, -x), call(full_tree(rng, [1, 0]), x)]


def staircase(steps):
    """Splits feature 0 at 0, 1, 2, ...; each left child is a leaf."""
    node = Node(1.0)
    for threshold in reversed(range(steps)):
        node = Node(0.5, 0, float(threshold), Node(0.0), node)
    return node


@check("decision_path")
def test_path_on_a_threshold(rng):
    """A row on a threshold goes left, and one just above it right"""
    yield from (call(staircase(2), np.array([x])) for x in (0.0, 1e-9))
    # Inner nodes may hold any value, and missing_left is of no concern to a row without NaN.
    inner = Node(1.0, 0, -0.0123456, Node(-1.0), Node(3.0), missing_left=True)
    yield call(Node(0.0, 1, -1.0, inner, Node(-1.0)), np.array([-0.01234559, -1.0]))


@check("decision_path")
def test_path_lengths(rng):
    """A lone leaf, and a long path that meets one feature again and again"""
    yield call(Node(0.25), reals(rng, 2))
    yield call(staircase(22), np.array([21.5]))
    # A split counts even if both of its leaves hold one value.
    yield call(Node(1.0, 0, 0.5, Node(1.0), Node(1.0)), np.zeros(1))


def grown(X, y, criterion, max_depth):
    return call(grow_tree(X, y, criterion, max_depth), X, y, criterion)


@check("feature_importances", weight=3, general=True)
def test_importances_of_seeded_trees(rng):
    """Trees of several levels, with classes and with real targets"""
    yield grown(reals(rng, 14, 2), labels(rng, 14, 6), gini, 3)
    yield grown(reals(rng, 13, 3), labels(rng, 13, 7), entropy, 3)
    yield grown(reals(rng, 12, 4), reals(rng, 12), variance, 3)


@check("feature_importances")
def test_importances_add_up(rng):
    """A feature used in several nodes, and features never used"""
    X, y = in_both_children(0, 1, 0, 1, 0)
    yield grown(X, y, entropy, 5)
    # Grown with min_leaf 2, so its splits are not the ones that gain most.
    rows = in_both_children(1, 0, 0, 0)
    yield call(grow_tree(*rows, gini, 2, 2), *rows, gini)
    # The leaves are not pure, so the credits total less than the root's impurity.
    yield grown(np.column_stack([np.ones(10), X, np.zeros(10)]), y, gini, 2)
    # The root's mean is 0 and its right child's is 1, yet neither is pure.
    X = np.column_stack([[0, 1, 1], [0, 0, 1]]) * 1e-10
    yield grown(X, np.array([-2.0, 0.5, 1.5]), variance, 2)


def is_not_taken_for_zero(actual, expected, *_):
    """On a total this tiny, a harmless 1e-12 in the divisor shows in the sixth decimal."""
    require_equal(actual, expected, within=1e-3)


@check("feature_importances")
def test_importances_of_little_or_nothing(rng):
    """Zeros if nothing is gained, but shares of even a tiny total"""
    yield grown(reals(rng, 3, 2), np.ones(3), gini, 2)
    # Halves and quarters are exact, so this gain is 0 however it is computed.
    yield call(Node(0.5, 0, 0.0, Node(0.5), Node(0.5)), *XOR, gini)
    # The root gains nothing, but the splits below it do.
    below = Node(0.5, 1, 0.0, Node(0.0), Node(1.0)), Node(0.5, 1, 0.0, Node(1.0), Node(0.0))
    yield call(Node(0.5, 0, 0.0, *below), *XOR, gini)
    yield grown(*in_order(0, 0, 0.03), variance, 1)
    yield grown(*in_order(0, 0, 0.001), variance, 1).verified_by(is_not_taken_for_zero)
