"""What a call's arguments mean. The names of the parameters are the same in every assignment."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from grovekit import Array, Ensemble, Node

Arguments = dict[str, Any]

_ONE_FOR_EACH_ROW = ("X", "x", "y", "g", "h", "score", "goes_left", "weights", "bins", "truth")
_HOLD_THRESHOLDS = ("tree", "trees", "model", "threshold", "edges")


def row_count(arguments: Arguments) -> int:
    return next((len(arguments[name]) for name in _row_names(arguments)), 0)


def with_rows(arguments: Arguments, rows: Array) -> Arguments:
    """Only those `rows`, as indices. A tree that was grown on the rows is fitted to them again."""
    kept = arguments | {name: arguments[name][rows] for name in _row_names(arguments)}
    if "predictions" in kept:
        kept["predictions"] = kept["predictions"][..., rows]
    if is_grown(kept):
        kept["tree"] = _refitted(kept["tree"], kept["X"], kept["y"])
    return kept


def is_grown(arguments: Arguments) -> bool:
    """Whether there is a tree with the rows that it was grown on."""
    return {"tree", "X", "y"} <= arguments.keys()


def has_thresholds(arguments: Arguments) -> bool:
    """Whether the features' values are compared with numbers that another argument gives."""
    return any(name in arguments for name in _HOLD_THRESHOLDS)


def with_nodes(value: Any, change: Callable[[Node], Node]) -> Any:
    """`value` with every node of every tree in it changed, from the leaves up."""
    if isinstance(value, Node):
        children = {side: with_nodes(getattr(value, side), change) for side in ("left", "right")}
        return change(replace(value, **children))
    if isinstance(value, Ensemble):
        return replace(value, trees=with_nodes(value.trees, change))
    if type(value) in (list, tuple):
        return type(value)(with_nodes(item, change) for item in value)
    return value


def nodes_in(arguments: Arguments) -> list[Node]:
    found: list[Node] = []

    def note(node: Node) -> Node:
        found.append(node)
        return node

    with_nodes(list(arguments.values()), note)
    return found


def _row_names(arguments: Arguments) -> list[str]:
    # Beside a tree, `x` is one row and not a feature.
    is_one_row = "tree" in arguments and "x" in arguments
    return [] if is_one_row else [name for name in _ONE_FOR_EACH_ROW if name in arguments]


def _refitted(node: Node, X: Array, y: Array) -> Node:
    """A split that no longer parts the rows gives way to its child, and a pure node is a leaf."""
    if node.is_leaf or np.ptp(y) == 0:
        return Node(float(y.mean()))
    left = X[:, node.feature] <= node.threshold
    if left.all() or not left.any():
        return _refitted(node.left if left.all() else node.right, X, y)
    children = _refitted(node.left, X[left], y[left]), _refitted(node.right, X[~left], y[~left])
    return Node(float(y.mean()), node.feature, node.threshold, *children)
