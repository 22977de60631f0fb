"""Ready-grown trees for hw2_pruning: Gini trees of depth at most 20, stored as data.

`name` is a data set in `grovekit.datasets`: "circle" or "breast_cancer", or for `tree` also
"boundary_xor". Each call builds new objects, so damage to one tree reaches no other.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from grovekit import datasets
from grovekit.records import Array, Fold, Node

FILE = Path(__file__).parent / "data/grown_trees.json"


def tree(name: str) -> Node:
    """The tree grown on all of the data set's training rows."""
    return _node(_stored()["trees"][name], getattr(datasets, name)().X)


def folds(name: str) -> list[Fold]:
    """The five cross-validation folds of the data set's training rows."""
    X, y, *_ = getattr(datasets, name)()
    return [
        Fold(_node(record, X), X[~valid], y[~valid], X[valid], y[valid])
        for record, valid in zip(_stored()["folds"][name], validation_masks(len(y)), strict=True)
    ]


def validation_masks(n: int) -> list[Array]:
    """Fold k validates on every fifth row, starting from row k."""
    return [np.arange(n) % 5 == k for k in range(5)]


@cache
def _stored() -> Any:
    return json.loads(FILE.read_bytes())


def _node(record: Any, X: Array) -> Node:
    """A leaf is stored as its value, any other node as [value, feature, threshold, left, right]."""
    if not isinstance(record, list):
        return Node(record)
    value, feature, threshold, left, right = record
    # Many thresholds are a row's own value. Simulated rows can differ in their last bit from
    # one processor to another, and such a row must still go left.
    x = X[:, feature]
    threshold = float(x[x <= threshold + 1e-14].max(initial=threshold))
    return Node(value, feature, threshold, _node(left, X), _node(right, X))
