"""The records that tasks take and return."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


@dataclass
class Node:
    """A tree, given by its root. A leaf has a `value` and nothing else.

    A row goes left when `x[feature] <= threshold`; NaN goes left only if `missing_left`.
    """

    value: float
    # These four are None in a leaf. Typing them as Any spares every tree function a narrowing.
    feature: Any = None
    threshold: Any = None
    left: Any = None
    right: Any = None
    missing_left: bool = False

    @property
    def is_leaf(self) -> bool:
        return self.feature is None

    def predict(self, X: Array) -> Array:
        """The value of the leaf that each row of `X` reaches, shape (n,)."""
        X = np.asarray(X, dtype=float)
        if X.ndim != 2:
            raise ValueError(f"predict takes rows of shape (n, d), not {X.shape}; try x[None, :]")
        values = np.empty(len(X))
        pending = [(self, np.arange(len(X)))]
        while pending:
            node, rows = pending.pop()
            if node.feature is None:
                values[rows] = node.value
            elif len(rows):
                x = X[:, node.feature][rows]
                left = ~(x > node.threshold) if node.missing_left else x <= node.threshold
                pending += (node.left, rows[left]), (node.right, rows[~left])
        return values


class Split(NamedTuple):
    """Rows with `x[feature] <= threshold` go left, which improves the fit by `gain`."""

    feature: int
    threshold: float
    gain: float


@dataclass
class Ensemble:
    """A boosted model: `base_score + learning_rate * (sum of the trees' outputs)`."""

    base_score: float
    learning_rate: float
    trees: list[Node]


class Fold(NamedTuple):
    """One cross-validation fold, with the tree grown on its training rows."""

    tree: Node
    X_train: Array
    y_train: Array
    X_valid: Array
    y_valid: Array


RECORDS = (Node, Split, Ensemble, Fold)
"""What a graded task may take and return, besides numbers, strings, arrays and containers.

Each is a dataclass or a named tuple.
"""
