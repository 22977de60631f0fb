"""One result beside the right one, and the numbers in which they differ."""

import dataclasses
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from grovekit.compare import ANY, Differs, Mismatch, as_items, as_node, as_number, close
from grovekit.records import Node

_MOST_ITEMS = 200


class Difference(NamedTuple):
    part: str
    """The kind of number, such as "the gain". Empty if the result has only one kind."""
    got: float
    want: float


@dataclass(eq=False)
class Comparison:
    arguments: dict[str, Any]
    """By the names of the parameters."""
    expected: Any
    got: Any = None
    mismatch: Mismatch | None = None
    """How `got` is wrong. None if it is right, and also if the call never returned."""
    item_names: Sequence[str] = ()
    """What the items of a tuple in the result are called."""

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
            found = list(_differences(self.got, self.expected, "", self.item_names))
        except (Mismatch, RecursionError):
            found = []
        # Where a tie fell another way, only the difference that the rule found is a fault.
        first = self.mismatch.figures if isinstance(self.mismatch, Differs) else ()
        is_numeric = first and all(isinstance(figure, Real) for figure in first)
        if is_numeric and not (found and close(found[0].want, float(first[1]))):
            return [Difference("", *map(float, first))]
        return found


def item_names(task: Callable[..., Any]) -> list[str]:
    """A docstring writes a result of several items as `(g, h)`."""
    found = re.search(r"`\((\w+(?:, \w+)+)\)`", task.__doc__ or "")
    return found[1].split(", ") if found else []


def _differences(got: Any, want: Any, part: str, names: Sequence[str]) -> Iterator[Difference]:
    if want is ANY or (want is None and got is None):
        return
    if isinstance(want, Real | np.generic):
        if not close(number := as_number(got), as_number(want)):
            yield Difference(part, number, as_number(want))
    else:
        for mine, right, name in _parts(got, want, names):
            yield from _differences(mine, right, name or part, names)


def _parts(got: Any, want: Any, names: Sequence[str]) -> list[tuple[Any, Any, str]]:
    """The matching parts of two values, each pair with its name, if it has one of its own."""
    if isinstance(want, Node):
        if as_node(got).is_leaf != want.is_leaf:
            raise Mismatch("the trees differ in shape")
        if want.is_leaf:
            return [(got.value, want.value, "the leaves' values")]
        return [
            (got.value, want.value, "the inner nodes' values"),
            (got.feature, want.feature, "the features"),
            (got.threshold, want.threshold, "the thresholds"),
            ([got.left, got.right], [want.left, want.right], ""),
        ]
    if dataclasses.is_dataclass(want):
        return [(getattr(got, key, None), value, f"`{key}`") for key, value in vars(want).items()]
    right = as_items(want)
    fields = getattr(want, "_fields", names) if isinstance(want, tuple) else ()
    labels = [f"`{field}`" for field in fields] if len(fields) == len(right) else [""] * len(right)
    return list(zip(as_items(got, len(right)), right, labels, strict=True))[:_MOST_ITEMS]
