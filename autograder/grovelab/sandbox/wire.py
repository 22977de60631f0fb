"""Values as plain data, for the trip to and from a worker. Never pickle: replies are untrusted.

None, booleans, numbers and strings stand for themselves. Anything else is a list led by a tag.
The course's kit says which records can travel.
"""

import dataclasses
import json
import math
from collections import deque
from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral, Real
from operator import attrgetter
from typing import Any

import numpy as np

from grovekit.records import RECORDS
from grovelab import limits
from grovelab.results import Cause

_DTYPES = {"b": "?", "i": "<i8", "u": "<i8", "f": "<f8"}
_AS_THEY_ARE = {float, bool, type(None)}
_SCALARS = {*_AS_THEY_ARE, int, str}


def _field_names(kind: Any) -> tuple[str, ...]:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    return getattr(kind, "_fields", ())


_FIELDS: dict[Any, tuple[str, ...]] = {kind: _field_names(kind) for kind in RECORDS}
# For speed. A record of one field goes the slower way, since `attrgetter` gives no tuple for it.
_READERS = {kind: attrgetter(*fields) for kind, fields in _FIELDS.items() if len(fields) > 1}
_RECORDS = {kind.__name__: kind for kind in _FIELDS}


class Refused(Exception):
    """A value that is past a limit."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


class CannotTravel(Exception):
    """A value of a kind that has no plain form. The message is its type's name."""


class Opaque:
    """What arrives when a student returns a value that has no plain form. It equals nothing."""

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def __repr__(self) -> str:
        return f"<a {self.kind} object>"


def to_plain(value: Any, from_grader: bool = False) -> Any:
    """A grader's values must all have a plain form, and may include functions and generators.

    A function travels by its name, and a random generator by its state.
    """
    return _Flattener(from_grader).flatten(value)


def from_plain(plain: Any, names: Mapping[str, Any] | None = None, depth: int = 0) -> Any:
    """The value again. An argument comes with the `names` of the program that it is meant for."""
    if type(plain) is not list:
        if type(plain) in _SCALARS:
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
    if tag == "function" and names is not None:
        return names[parts[0]]
    if tag == "generator" and names is not None:
        rng = np.random.default_rng(0)
        rng.bit_generator.state = json.loads(parts[0])
        return rng
    items = [p if type(p) in _SCALARS else from_plain(p, names, depth + 1) for p in parts]
    if tag == "list":
        return items
    if tag == "tuple":
        return tuple(items)
    if tag == "dict":
        return dict(zip(items[::2], items[1::2], strict=True))
    return _record_class(tag, names)(*items)


def _record_class(name: str, names: Mapping[str, Any] | None) -> Any:
    """A student who extends a record under its own name gets that class, as in their notebook."""
    ours = _RECORDS[name]
    theirs = names.get(name, ours) if names else ours
    if theirs is not ours and isinstance(theirs, type) and _field_names(theirs) == _FIELDS[ours]:
        return theirs
    return ours


def _is_modest(shape: Any) -> bool:
    """An empty array can claim any shape, and listing its rows would then take for ever."""
    return len(shape) <= 8 and math.prod(max(int(n), 1) for n in shape) <= limits.RESULT_BYTES


def _record_like(value: Any) -> Any:
    """The record whose fields `value` has, so that a student's own copy of a class is as good.

    A field that has a default other than None may be missing.
    """
    for kind, fields in _FIELDS.items():
        needed = [name for name in fields if getattr(kind, name, None) is None]
        if isinstance(value, kind) or (needed and all(hasattr(value, name) for name in needed)):
            return kind
    return None


class _Flattener:
    def __init__(self, from_grader: bool) -> None:
        self.from_grader = from_grader
        self.ancestors: list[int] = []
        self.items = self.bytes = 0

    def flatten(self, value: Any) -> Any:
        if type(value) in _AS_THEY_ARE:
            return value
        if type(value) is int:
            return value if abs(value) < 2**63 else _as_float(value)
        if read_fields := _READERS.get(type(value)):
            return self._container(type(value).__name__, value, read_fields(value))
        if isinstance(value, float):
            return float(value)
        if isinstance(value, np.ndarray):
            return self._array(np.asarray(value))
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, list | tuple | deque | range):
            return self._container("tuple" if isinstance(value, tuple) else "list", value, value)
        if isinstance(value, Real | Decimal):
            return self.flatten(int(value)) if isinstance(value, Integral) else _as_float(value)
        if isinstance(value, str):
            self._count_bytes(len(value))
            return value.encode(errors="replace").decode()
        if isinstance(value, dict):
            return self._container("dict", value, [part for item in value.items() for part in item])
        if kind := _record_like(value):
            parts = [getattr(value, name, getattr(kind, name, None)) for name in _FIELDS[kind]]
            return self._container(kind.__name__, value, parts)
        if not self.from_grader:
            return ["object", self.flatten(type(value).__name__)]
        if isinstance(value, np.random.Generator):
            return ["generator", json.dumps(value.bit_generator.state)]
        if callable(value) and getattr(value, "__name__", "").isidentifier():
            return ["function", value.__name__]
        raise CannotTravel(value.kind if isinstance(value, Opaque) else type(value).__name__)

    def _array(self, array: Any) -> Any:
        self._count_bytes(array.size * 8)
        if not (array.size or _is_modest(array.shape)):
            raise Refused(Cause.RESULT_TOO_LARGE)
        if array.ndim == 0:
            return self._container("", array, (array.item(),))[1]
        dtype = _DTYPES.get(array.dtype.kind)
        if dtype is None:
            return self._container("list", array, array.tolist())
        return ["array", dtype, array.shape, array.astype(dtype, copy=False).tobytes()]

    def _container(self, tag: str, owner: Any, parts: Any) -> list[Any]:
        self.items += len(parts)
        if self.items > limits.RESULT_ITEMS:
            raise Refused(Cause.RESULT_TOO_MANY_PARTS)
        if len(self.ancestors) >= limits.RESULT_DEPTH:
            has_cycle = len(set(self.ancestors)) < len(self.ancestors)
            raise Refused(Cause.RESULT_HAS_CYCLE if has_cycle else Cause.RESULT_TOO_DEEP)
        self.ancestors.append(id(owner))
        plain = [tag, *[p if type(p) in _AS_THEY_ARE else self.flatten(p) for p in parts]]
        self.ancestors.pop()
        return plain

    def _count_bytes(self, size: int) -> None:
        self.bytes += size
        if self.bytes > limits.RESULT_BYTES:
            raise Refused(Cause.RESULT_TOO_LARGE)


def _as_float(value: Any) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf
