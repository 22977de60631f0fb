"""Results with the right contents in the wrong form: another order, length or shape."""

from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from grovekit.causes.comparisons import Comparison
from grovekit.compare import Finding, Mismatch, as_items, is_equal

_MOST_ITEMS = 50


def wrong_form(failed: list[Comparison]) -> Finding | None:
    """A fault of form that explains every failed call."""
    if not all(result.mismatch for result in failed):
        return None
    shared = list(_faults(failed[0].got, failed[0].expected))
    for result in failed[1:]:
        shared = shared and [f for f in _faults(result.got, result.expected) if f in shared]
    return shared[0] if shared else None


def wrong_length(failed: list[Comparison]) -> Finding | None:
    try:
        gaps = [len(as_items(result.got)) - len(as_items(result.expected)) for result in failed]
    except Mismatch:
        return None
    if max(gaps) < 0:
        return Finding("too_short", "the result has too few items")
    return Finding("too_long", "the result has too many items") if min(gaps) > 0 else None


def _faults(got: Any, expected: Any) -> Iterator[Finding]:
    # A split may rightly be None, so None in place of one says nothing about the code.
    if got is None and not isinstance(expected, tuple):
        yield Finding("none", "some way through your code ends without returning the result")
    if isinstance(got, np.ndarray) and isinstance(expected, np.ndarray | float | int):
        want = np.asarray(expected)
        if got.ndim == 2 and is_equal(got.T, want):
            yield Finding("transposed", "the numbers are right, but rows and columns are swapped")
        if got.ndim != want.ndim and is_equal(got.ravel(), want.ravel()):
            yield Finding("axes", "the numbers are right, but the number of axes is not")
    try:
        mine, right = as_items(got), as_items(expected)
    except Mismatch:
        return
    if len(mine) == len(right) <= _MOST_ITEMS and not _are_classes(right):
        if is_equal(mine[::-1], right):
            yield Finding("reversed", "the items are right, but in reverse order")
        if all(_holds(right, item) for item in mine) and all(_holds(mine, i) for i in right):
            yield Finding("order", "the items are right, but in another order")
    for end, rest in (("first", slice(1, None)), ("last", slice(-1))):
        if right and is_equal(mine, right[rest]):
            yield Finding(f"lacks_{end}", f"the {end} item is missing, and the rest is right")
        if mine and is_equal(mine[rest], right):
            yield Finding(f"extra_{end}", f"the {end} item is one too many, and the rest is right")
    if len(mine) < len(right) and is_equal(mine, right[: len(mine)]):
        yield Finding("ends_early", "the result is right as far as it goes, but ends too soon")
    if len(right) < len(mine) <= _MOST_ITEMS:
        if is_equal(_distinct(mine), right):
            yield Finding("repeats", "the result is right but for items that are repeated")
        if is_equal(mine[: len(right)], right):
            yield Finding("ends_late", "the result is right, but then goes on too long")


def _are_classes(items: list[Any]) -> bool:
    """Any wrong result of so few values is often a reordering, by mere chance."""
    return all(isinstance(item, Real) for item in items) and len(_distinct(items)) <= 2


def _distinct(items: list[Any]) -> list[Any]:
    return [item for i, item in enumerate(items) if not _holds(items[:i], item)]


def _holds(items: list[Any], item: Any) -> bool:
    return any(is_equal(item, other) for other in items)
