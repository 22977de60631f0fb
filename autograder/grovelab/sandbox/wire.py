"""Values as plain data, for the trip to and from a worker. Never pickle: replies are untrusted.

None, booleans, numbers and strings stand for themselves. All else is a list led by a tag.
"""

import json
import math
from collections import deque
from collections.abc import Callable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from grovekit import Ensemble, Fold, Node, Split
from grovelab import limits

_DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}
_RECORDS: dict[str, Callable[..., Any]] = {
    "Node": Node,
    "Split": Split,
    "Ensemble": Ensemble,
    "Fold": Fold,
}
_TOO_LARGE = f"is larger than the limit of {limits.RESULT_BYTES // limits.MB} MB"


class Refused(Exception):
    """A value that cannot travel. The message completes "the result ..."."""


class Opaque:
    """An object of a kind that no task returns. It equals nothing."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __repr__(self) -> str:
        return f"<a {self.kind} object>"


def to_plain(value: Any, as_argument: bool = False) -> Any:
    """In an argument, a function travels by its name and a generator by its state."""
    return _Flattener(as_argument).flatten(value)


def from_plain(plain: Any, functions: Mapping[str, Any] | None = None, depth: int = 0) -> Any:
    """The value again. Only with `functions` may it hold a function or a generator."""
    if type(plain) is not list:
        if plain is None or type(plain) in (float, int, bool, str):
            return plain
        raise ValueError("not plain data")
    if depth > limits.RESULT_DEPTH:
        raise ValueError("too deep")
    tag, *parts = plain
    if tag == "array":
        dtype, shape, data = parts
        if dtype not in _DTYPES.values() or not _is_modest(shape):
            raise ValueError("not an array of numbers")
        return np.frombuffer(data, dtype).reshape(shape).copy()
    if tag == "object":
        return Opaque(str(parts[0])[:60])
    if tag == "function" and functions is not None:
        return functions[parts[0]]
    if tag == "generator" and functions is not None:
        rng = np.random.default_rng(0)
        rng.bit_generator.state = json.loads(parts[0])
        return rng
    items = [p if type(p) is float else from_plain(p, functions, depth + 1) for p in parts]
    return items if tag == "list" else tuple(items) if tag == "tuple" else _RECORDS[tag](*items)


def _is_modest(shape: Any) -> bool:
    """An empty array can claim any shape, and listing its rows would then take for ever."""
    return len(shape) <= 8 and math.prod(max(int(n), 1) for n in shape) <= limits.RESULT_BYTES


class _Flattener:
    def __init__(self, as_argument: bool) -> None:
        self.as_argument = as_argument
        self.ancestors: list[int] = []
        self.items = self.bytes = 0

    def flatten(self, value: Any) -> Any:
        if value is None or type(value) in (float, bool):
            return value
        if type(value) is int:
            return value if abs(value) < 2**63 else _as_float(value)
        if isinstance(value, np.ndarray):
            return self._array(np.asarray(value))
        if isinstance(value, Node):
            return self._node(value)
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, float | Decimal):
            return float(value)
        if isinstance(value, Split | Fold):
            return self._container("Split" if isinstance(value, Split) else "Fold", value, value)
        if isinstance(value, list | tuple | deque | range):
            return self._container("tuple" if isinstance(value, tuple) else "list", value, value)
        if isinstance(value, Real):
            return self.flatten(int(value)) if isinstance(value, Integral) else _as_float(value)
        if isinstance(value, str):
            return value[:200].encode(errors="replace").decode()
        if self.as_argument and isinstance(value, np.random.Generator):
            return ["generator", json.dumps(value.bit_generator.state)]
        if self.as_argument and callable(value):
            return ["function", value.__name__]
        # By their fields, so that a student's own copy of the kit's classes is as good.
        if all(hasattr(value, name) for name in ("value", "feature", "threshold", "left", "right")):
            return self._node(value)
        fields = ("base_score", "learning_rate", "trees")
        if all(hasattr(value, name) for name in fields):
            return self._container("Ensemble", value, [getattr(value, name) for name in fields])
        return ["object", self.flatten(type(value).__name__)]

    def _node(self, node: Any) -> list[Any]:
        if node.feature is None:
            return ["Node", self._container("", node, (node.value,))[1]]
        missing_left = getattr(node, "missing_left", False)
        fields = node.value, node.feature, node.threshold, node.left, node.right, missing_left
        return self._container("Node", node, fields)

    def _array(self, array: Any) -> Any:
        self.bytes += array.size * 8
        if self.bytes > limits.RESULT_BYTES or not (array.size or _is_modest(array.shape)):
            raise Refused(_TOO_LARGE)
        if array.ndim == 0:
            return self._container("", array, (array.item(),))[1]
        dtype = _DTYPES.get(array.dtype.kind)
        if dtype is None:
            return self._container("list", array, array.tolist())
        return ["array", dtype, array.shape, array.astype(dtype, copy=False).tobytes()]

    def _container(self, tag: str, owner: Any, parts: Any) -> list[Any]:
        self.items += len(parts)
        if self.items > limits.RESULT_ITEMS:
            raise Refused(f"has more parts than the limit of {limits.RESULT_ITEMS:,}")
        if len(self.ancestors) >= limits.RESULT_DEPTH:
            if len(set(self.ancestors)) < len(self.ancestors):
                raise Refused("contains a cycle: a node or list is its own descendant")
            raise Refused(f"is nested deeper than the limit of {limits.RESULT_DEPTH}")
        self.ancestors.append(id(owner))
        plain = [tag, *[p if type(p) is float else self.flatten(p) for p in parts]]
        self.ancestors.pop()
        return plain


def _as_float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
