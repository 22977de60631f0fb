"""The calls on the student's functions that several experiments share."""

import numpy as np

from grovekit.experiments.runner import Mine
from grovekit.records import Array, Node

HISTOGRAM_TASKS = ("bin_edges", "bin_values", "build_histogram", "best_histogram_split")
TREE_TASKS = (*HISTOGRAM_TASKS, "grow_histogram_tree")
MIN_LEAF = 5


def mean_tree(mine: Mine, X: Array, y: Array, max_depth: int, max_bins: int) -> Node:
    """The student's tree with g = -y, h = 1 and no penalty, whose leaves hold the mean of y."""
    tree: Node = mine.grow_histogram_tree(X, -y, np.ones(len(y)), max_depth, max_bins, 0, MIN_LEAF)
    return tree


def histogram_of(mine: Mine, x: Array, y: Array, edges: Array) -> Array:
    """The student's histogram of feature `x`, with g = -y and h = 1."""
    bins = np.asarray(mine.bin_values(x, edges)).astype(int)
    return np.asarray(mine.build_histogram(bins, -y, np.ones(len(y)), len(edges) + 2), dtype=float)
