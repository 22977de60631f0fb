"""Values written as Python that can be pasted into a notebook."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from grovekit.records import Ensemble, Node

_MOST_ITEMS = 2000


def literal(value: Any, digits: int | None = None) -> str:
    """Source text for `value`: exact, or with floats cut to `digits` significant digits."""

    def each(items: Any) -> str:
        return ", ".join(literal(item, digits) for item in items)

    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        if math.isfinite(value):
            return repr(float(f"{value:.{digits}g}") if digits else value)
        return "np.nan" if math.isnan(value) else "np.inf" if value > 0 else "-np.inf"
    if isinstance(value, np.ndarray):
        return f"np.array({literal(value.tolist(), digits)})"
    if isinstance(value, Node):
        if value.is_leaf:
            return f"Node({each([value.value])})"
        fields = each([value.value, value.feature, value.threshold, value.left, value.right])
        missing = f", missing_left={each([value.missing_left])}"
        return f"Node({fields}{'' if value.missing_left is False else missing})"
    if isinstance(value, Ensemble):
        return f"Ensemble({each([value.base_score, value.learning_rate, value.trees])})"
    if isinstance(value, list):
        return f"[{each(value)}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{each([k])}: {each([v])}" for k, v in value.items()) + "}"
    if isinstance(value, tuple):
        name = type(value).__name__ if hasattr(value, "_fields") else ""
        return f"{name}({each(value)}{',' * (len(value) == 1)})"
    if type(value).__name__ == "Generator":
        return f"np.random.default_rng({value.bit_generator.seed_seq.entropy})"
    return value.__name__ if callable(value) and hasattr(value, "__name__") else repr(value)


def call_text(
    task: str, args: Sequence[Any], kwargs: Mapping[str, Any], text: Callable[[Any], str] = literal
) -> str:
    parts = [*map(text, args), *(f"{key}={text(value)}" for key, value in kwargs.items())]
    return f"{task}({', '.join(parts)})"


def call_showing(
    name: str, argument: Any, task: str, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> str:
    """Python that makes a call, and then shows what has become of one argument."""
    call = call_text(task, args, kwargs, lambda v: name if v is argument else literal(v))
    return f"{name} = {literal(argument)}; {call}; {name}"


def brief(value: Any, width: int = 400) -> str:
    """A result, short enough to read."""
    return _cut(_readable(value, width), 0, width)


def brief_pair(expected: Any, got: Any, width: int = 400) -> tuple[str, str]:
    """Two results, cut short at the same places, so that their first difference is in view."""
    texts = _readable(expected, _MOST_ITEMS), _readable(got, _MOST_ITEMS)
    shared = next((i for i, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), 0)
    start = 0 if shared < width * 3 // 4 else texts[0].find(" ", shared - width // 4, shared) + 1
    return _cut(texts[0], start, width), _cut(texts[1], start, width)


def _readable(value: Any, items: int) -> str:
    if isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim):
        value = value[:items]
    try:
        return literal(value, digits=8)
    except RecursionError:
        return "a structure that contains itself"


def _cut(text: str, start: int, width: int) -> str:
    end = start + width
    return ("... " if start else "") + text[start:end] + (" ..." if end < len(text) else "")
