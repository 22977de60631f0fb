"""Values written as Python that can be pasted into a notebook."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from grovekit.records import Ensemble, Node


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


def call_text(name: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> str:
    parts = [*map(literal, args), *(f"{key}={literal(value)}" for key, value in kwargs.items())]
    return f"{name}({', '.join(parts)})"


def brief(value: Any, width: int = 400) -> str:
    """A result, short enough to read."""
    if isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim):
        value = value[:width]  # later items would be cut off anyway
    try:
        text = literal(value, digits=8)
    except RecursionError:
        return "a structure that contains itself"
    return text if len(text) <= width else text[:width] + " ..."
