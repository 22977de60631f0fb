"""When a result counts as right, and how to say where it is not.

The public checks and the hidden graders both judge with this module.
"""

import math
from numbers import Real
from typing import Any

import numpy as np

from grovekit.literal import brief
from grovekit.records import Array, Ensemble, Node

ABSOLUTE, RELATIVE = 1e-7, 1e-6


class Mismatch(Exception):
    """A wrong result. The message is for the student."""


class _Anything:
    def __repr__(self) -> str:
        return "ANY"


ANY: Any = _Anything()
"""Stands for a part of an expected result that the task leaves free."""


def require_equal(
    actual: Any, expected: Any, where: str = "the result", within: float = ABSOLUTE
) -> None:
    """Raise `Mismatch` at the first part of `actual` that is not as `expected`."""
    if expected is ANY:
        return
    if isinstance(expected, float | int | np.generic):
        if not close(as_number(actual, where), float(expected), within):
            raise _differs(where, actual, expected)
    elif isinstance(expected, np.ndarray):
        _require_array(actual, expected, where, within)
    elif isinstance(expected, Node):
        _require_node(actual, expected, "the root" if where == "the result" else where, within)
    elif isinstance(expected, Ensemble):
        if not isinstance(actual, Ensemble):
            raise _wrong_kind(where, actual, "an Ensemble")
        for field in ("base_score", "learning_rate", "trees"):
            require_equal(getattr(actual, field), getattr(expected, field), field, within)
    elif isinstance(expected, list | tuple):
        items = as_items(actual, len(expected), where)
        fields = getattr(expected, "_fields", None)
        for i, (got, want) in enumerate(zip(items, expected, strict=True)):
            part = f"the {fields[i]}" if fields else f"{where.removeprefix('the ')}[{i}]"
            require_equal(got, want, part, within)
    elif type(actual) is not type(expected) or actual != expected:
        raise _differs(where, actual, expected)


def is_equal(actual: Any, expected: Any) -> bool:
    try:
        require_equal(actual, expected)
    except Mismatch:
        return False
    return True


def close(actual: float, expected: float, within: float = ABSOLUTE) -> bool:
    if math.isfinite(expected):
        return abs(actual - expected) <= within + RELATIVE * abs(expected)
    return actual == expected or (math.isnan(actual) and math.isnan(expected))


def as_number(value: Any, where: str = "the result") -> float:
    """`value` as a float, if it is a single number of any accepted type."""
    if type(value) is float:
        return value
    if isinstance(value, np.ndarray | np.generic) and value.shape == ():
        value = value.item()
    if not isinstance(value, Real):
        raise _wrong_kind(where, value, "a single number")
    return float(value)


def as_items(value: Any, length: int | None = None, where: str = "the result") -> list[Any]:
    """`value` as a list, if it is a list, tuple or array, of that `length` if one is given."""
    if not (isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)):
        raise _wrong_kind(where, value, "a list or tuple")
    if length is not None and len(value) != length:
        raise Mismatch(f"{where} has length {len(value)}, but should have length {length}")
    return list(value)


def as_pruning_path(path: Any) -> list[tuple[float, float]]:
    """Entries whose alphas are within 1e-9 count as one: the first alpha, the last count."""
    entries: list[tuple[float, float]] = []
    for i, entry in enumerate(as_items(path)):
        alpha, leaves = as_items(entry, 2, f"entry {i}")
        alpha = as_number(alpha, f"the alpha of entry {i}")
        if entries and abs(alpha - entries[-1][0]) <= 1e-9:
            alpha = entries.pop()[0]
        entries.append((alpha, as_number(leaves, f"the leaf count of entry {i}")))
    return entries


def as_node(value: Any, where: str = "the result") -> Node:
    if not isinstance(value, Node):
        raise _wrong_kind(where, value, "a Node")
    return value


def _require_array(actual: Any, expected: Array, where: str, within: float) -> None:
    try:
        got = np.asarray(actual)
    except ValueError:  # rows of different lengths
        got = np.asarray(None)
    if got.dtype.kind not in "biuf":
        raise _wrong_kind(where, actual, f"an array of numbers of shape {expected.shape}")
    if got.shape != expected.shape:
        raise Mismatch(f"{where} has shape {got.shape}, but should have shape {expected.shape}")
    got, want = got.astype(float), expected.astype(float)
    with np.errstate(all="ignore"):
        # Dividing makes an infinity come out as NaN, so that it is looked at singly below.
        near = abs(got - want) / (within + RELATIVE * abs(want)) <= 1
    if not near.all():
        for index in map(tuple, np.argwhere(~near).tolist()):
            if not close(float(got[index]), float(want[index]), within):
                raise _differs(f"entry {list(index)} of {where}", got[index], want[index])


def _require_node(actual: Any, expected: Node, where: str, within: float) -> None:
    node = as_node(actual, where)
    if node.is_leaf != expected.is_leaf:
        raise Mismatch(f"{where} {_role(node)}, but the right one {_role(expected)}")
    require_equal(node.value, expected.value, f"the value of {where}", within)
    if not expected.is_leaf:
        for field in ("feature", "threshold", "missing_left"):
            require_equal(getattr(node, field), getattr(expected, field), f"the {field} of {where}")
        _require_child(node.left, expected.left, f"{where}.left", within)
        _require_child(node.right, expected.right, f"{where}.right", within)


def _require_child(actual: Any, expected: Any, where: str, within: float) -> None:
    require_equal(actual, expected, where.removeprefix("the "), within)


def _role(node: Node) -> str:
    if node.is_leaf:
        return "is a leaf"
    return f"splits at x[{brief(node.feature)}] <= {brief(node.threshold)}"


def _differs(where: str, actual: Any, expected: Any) -> Mismatch:
    return Mismatch(f"{where} is {brief(actual, 120)}, but should be {brief(expected, 120)}")


def _wrong_kind(where: str, actual: Any, kind: str) -> Mismatch:
    if actual is None:
        advice = " (is a `return` missing?)" if where in ("the result", "the root") else ""
        return Mismatch(f"{where} is None{advice}, but should be {kind}")
    if isinstance(actual, np.ndarray):
        return Mismatch(f"{where} is an array of shape {actual.shape}, but should be {kind}")
    return Mismatch(f"{where} is {brief(actual, 120)}, but should be {kind}")
