"""Measures that several lessons report."""

import numpy as np

from grovekit.plots import nodes
from grovekit.records import Array, Node


def leaves(tree: Node) -> int:
    return [node.is_leaf for node, _ in nodes(tree)].count(True)


def accuracy(predictions: Array, y: Array, above: float = 0.5) -> float:
    """The share of rows where a prediction and its label are on the same side of `above`."""
    return float(np.mean((np.asarray(predictions) > above) == (y > above)))


def mean_squared_error(predictions: Array, truth: Array) -> float:
    return float(np.mean((np.asarray(predictions) - truth) ** 2))
