"""When a result counts as right, and how to say where it is not.

The public checks and the hidden graders both judge with this module.
"""

import dataclasses
import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from grovekit.literal import brief
from grovekit.records import Array, Node

ABSOLUTE, RELATIVE = 1e-7, 1e-6

RESULT, ROOT = "the result", "the root"
"""How messages name a whole result, as opposed to a part of it."""


class Finding(NamedTuple):
    """What is wrong with a function, as opposed to one result. The `id` outlives the wording."""

    id: str
    text: str


class Mismatch(Exception):
    """A wrong result. The message is for the student.

    `figures` are the values that the message quotes, so that two mismatches can be compared.
    `is_obvious` means that showing the result beside the expected one says it all.
    """

    def __init__(
        self, message: str, *figures: Any, is_obvious: bool = False, finding: Finding | None = None
    ) -> None:
        super().__init__(message)
        self.figures, self.is_obvious, self.finding = figures, is_obvious, finding
        self.node: Node | None = None
        """The first wrong node, if the result holds trees."""


class Differs(Mismatch):
    """A part of the result has the wrong value. The figures are that value and the right one."""


class AtNode:
    """A mismatch that is raised in this `with` block lies at `node`, unless it lies deeper."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Mismatch) and error.node is None:
            error.node = self._node


class _Anything:
    def __repr__(self) -> str:
        return "ANY"


ANY: Any = _Anything()
"""Stands for a part of an expected result that the task leaves free."""


def require_equal(
    actual: Any, expected: Any, where: str = RESULT, within: float = ABSOLUTE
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
        where = ROOT if where is RESULT else where
        with AtNode(node := as_node(actual, where)):
            _require_node(node, expected, where, within)
    elif dataclasses.is_dataclass(expected):
        _require_record(actual, expected, where, within)
    elif isinstance(expected, dict):
        if not isinstance(actual, dict) or actual.keys() != expected.keys():
            raise _wrong_kind(where, actual, f"a dict with the keys {brief(list(expected))}")
        for key, want in expected.items():
            require_equal(actual[key], want, f"entry {key!r} of {where}", within)
    elif isinstance(expected, list | tuple):
        items = as_items(actual, len(expected), where)
        fields = getattr(expected, "_fields", None)
        for i, (got, want) in enumerate(zip(items, expected, strict=True)):
            part = f"the {fields[i]}" if fields else f"{where.removeprefix('the ')}[{i}]"
            require_equal(got, want, part, within)
    elif type(actual) is not type(expected) or actual != expected:
        raise _differs(where, actual, expected)


def is_equal(actual: Any, expected: Any, within: float = ABSOLUTE) -> bool:
    try:
        require_equal(actual, expected, within=within)
    except Mismatch:
        return False
    return True


def close(actual: float, expected: float, within: float = ABSOLUTE) -> bool:
    if math.isfinite(expected):
        return abs(actual - expected) <= within + RELATIVE * abs(expected)
    return actual == expected or (math.isnan(actual) and math.isnan(expected))


def as_number(value: Any, where: str = RESULT) -> float:
    """`value` as a float, if it is a single number of any accepted type."""
    if type(value) is float:
        return value
    if isinstance(value, np.ndarray | np.generic) and value.shape == ():
        value = value.item()
    if not isinstance(value, Real):
        raise _wrong_kind(where, value, "a single number")
    return float(value)


def as_items(value: Any, length: int | None = None, where: str = RESULT) -> list[Any]:
    """`value` as a list, if it is a list, tuple or array, of that `length` if one is given."""
    if not (isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)):
        raise _wrong_kind(where, value, "a list or tuple")
    if length is not None and len(value) != length:
        message = f"{where} has length {len(value)}, but should have length {length}"
        raise Mismatch(message, len(value))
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


def as_node(value: Any, where: str = RESULT) -> Node:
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
        message = f"{where} has shape {got.shape}, but should have shape {expected.shape}"
        raise Mismatch(message, got.shape)
    got, want = got.astype(float), expected.astype(float)
    with np.errstate(all="ignore"):
        # Dividing makes an infinity come out as NaN, so that it is looked at singly below.
        near = abs(got - want) / (within + RELATIVE * abs(want)) <= 1
    if not near.all():
        for index in map(tuple, np.argwhere(~near).tolist()):
            if not close(float(got[index]), float(want[index]), within):
                raise _differs(f"entry {list(index)} of {where}", got[index], want[index])


def _require_record(actual: Any, expected: Any, where: str, within: float) -> None:
    if not isinstance(actual, type(expected)):
        name = type(expected).__name__
        raise _wrong_kind(where, actual, f"{'an' if name[0] in 'AEIOU' else 'a'} {name}")
    for name in (field.name for field in dataclasses.fields(expected)):
        require_equal(getattr(actual, name), getattr(expected, name), name, within)


def _require_node(node: Node, expected: Node, where: str, within: float) -> None:
    if node.is_leaf != expected.is_leaf:
        raise Mismatch(f"{where} {_role(node)}, but the right one {_role(expected)}", node.feature)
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
    message = f"{where} is {brief(actual, 120)}, but should be {brief(expected, 120)}"
    return Differs(message, actual, expected, is_obvious=where is RESULT)


def _wrong_kind(where: str, actual: Any, kind: str) -> Mismatch:
    if actual is None:
        advice = " (is a `return` missing?)" if where is RESULT or where is ROOT else ""
        return Mismatch(f"{where} is None{advice}, but should be {kind}")
    if isinstance(actual, np.ndarray):
        message = f"{where} is an array of shape {actual.shape}, but should be {kind}"
        return Mismatch(message, actual.shape)
    return Mismatch(f"{where} is {brief(actual, 120)}, but should be {kind}", actual)
