"""Measures that several lessons report."""

from copy import deepcopy

import numpy as np

from grovekit.plots import nodes
from grovekit.records import Array, Node


def groups(tree: Node, X: Array) -> int:
    """Into how many groups `tree` parts the rows of `X`. Its training rows make one per leaf."""
    numbered = deepcopy(tree)
    for number, (node, _) in enumerate(nodes(numbered)):
        node.value = number
    return len(np.unique(numbered.predict(X)))


def accuracy(predictions: Array, y: Array, above: float = 0.5) -> float:
    """The share of rows where a prediction and its label are on the same side of `above`."""
    return float(np.mean((np.asarray(predictions) > above) == (y > above)))


def mean_squared_error(predictions: Array, truth: Array) -> float:
    return float(np.mean((np.asarray(predictions) - truth) ** 2))
