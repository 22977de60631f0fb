"""What makes a split, a tree and a bag of trees right, whichever way their ties fell."""

import numpy as np

from graders import greedy
from graders.remembering import remembered
from grovekit import tree_thresholds
from grovekit.compare import as_items
from solutions.hw1_trees import gini, split_gain


@remembered
def choice(X, y, criterion, min_leaf, min_gain=0.0):
    if np.all(y == y[0]):
        return greedy.Choice(X, [], no_split="its labels are all equal")
    candidates = greedy.admissible(
        X, range(X.shape[1]), tree_thresholds, min_leaf, lambda left: split_gain(y, left, criterion)
    )
    return greedy.Choice(X, candidates, bar=min_gain, scale=min_gain, min_leaf=min_leaf)


def best_cuts(X, y, criterion, min_leaf=1):
    """Every `(feature, threshold)` that is right; empty if not splitting is right."""
    candidates = choice(X, y, criterion, min_leaf).candidates
    best = max((c.gain for c in candidates), default=0.0)
    if best <= greedy.TIE:
        return set()
    return {c[:2] for c in candidates if c.gain >= best - greedy.TIE * max(1, best)}


def right_split(actual, expected, X, y, criterion, min_leaf=1):
    if not greedy.is_same_split(actual, expected):
        greedy.require_best_split(actual, choice(X, y, criterion, min_leaf))


def right_tree(actual, expected, X, y, criterion, max_depth, min_leaf=1, min_gain=0.0, name="root"):
    if not greedy.is_same_tree(actual, expected):
        greedy.require_greedy_tree(
            actual,
            len(y),
            max_depth,
            lambda rows: y[rows].mean(),
            lambda rows: choice(X[rows], y[rows], criterion, min_leaf, min_gain),
            name,
        )


def right_bag(actual, expected, X, y, n_trees, max_depth, min_leaf, rng):
    for i, tree in enumerate(as_items(actual, n_trees)):
        rows = rng.integers(0, len(y), len(y))
        right_tree(
            tree, expected[i], X[rows], y[rows], gini, max_depth, min_leaf, name=f"trees[{i}]"
        )
