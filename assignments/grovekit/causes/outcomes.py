"""What came of one call, and where its result differs from the right one."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from grovekit.compare import ANY, Differs, Mismatch, as_items, as_node, as_number, close
from grovekit.records import Node

_MOST_DIFFERENCES = 200


class Difference(NamedTuple):
    part: str
    """The kind of number, such as "the gain". Empty if the result has only one kind."""
    got: float
    want: float


@dataclass(eq=False)
class Outcome:
    arguments: dict[str, Any]
    """By the names of the parameters."""
    expected: Any
    got: Any = None
    mismatch: Mismatch | None = None
    """How `got` is wrong. None if it is right, and also if the call never returned."""

    @property
    def rows(self) -> int:
        """The length of the first array among the arguments, or else of the first list."""
        values = self.arguments.values()
        sized = [v for kind in (np.ndarray, list) for v in values if isinstance(v, kind)]
        return len(sized[0]) if sized else 0

    @cached_property
    def differences(self) -> list[Difference]:
        """The wrong numbers in a result of the right form. Empty for any other result."""
        if self.mismatch is None:
            return []
        try:
            found = list(_differences(self.got, self.expected, ""))
        except (Mismatch, RecursionError):
            found = []
        # Where a tie fell another way, only the difference that the rule found is a fault.
        first = self.mismatch.figures if isinstance(self.mismatch, Differs) else ()
        is_numeric = first and all(isinstance(figure, Real) for figure in first)
        if is_numeric and not (found and close(found[0].want, float(first[1]))):
            return [Difference("", *map(float, first))]
        return found


def _differences(got: Any, want: Any, part: str) -> Iterator[Difference]:
    if want is ANY or (want is None and got is None):
        return
    if isinstance(want, Node):
        if as_node(got).is_leaf != want.is_leaf:
            raise Mismatch("the trees differ in shape")
        role = "the leaves' values" if want.is_leaf else "the inner nodes' values"
        yield from _differences(got.value, want.value, role)
        if not want.is_leaf:
            yield from _differences(got.feature, want.feature, "the features")
            yield from _differences(got.threshold, want.threshold, "the thresholds")
            yield from _differences([got.left, got.right], [want.left, want.right], part)
    elif dataclasses.is_dataclass(want):
        for name, value in vars(want).items():
            yield from _differences(getattr(got, name, None), value, f"the {name}")
    elif isinstance(want, tuple):
        for i, (mine, right) in enumerate(zip(as_items(got, len(want)), want, strict=True)):
            name = want._fields[i] if hasattr(want, "_fields") else f"{_ordinal(i)} item"
            yield from _differences(mine, right, f"the {name}")
    elif isinstance(want, list | np.ndarray):
        items = as_items(got, len(want))[:_MOST_DIFFERENCES]
        for mine, right in zip(items, want, strict=False):
            yield from _differences(mine, right, part)
    elif not close(number := as_number(got), as_number(want)):
        yield Difference(part, number, float(want))


def _ordinal(index: int) -> str:
    return ("first", "second", "third", "fourth")[index] if index < 4 else f"{index + 1}th"
