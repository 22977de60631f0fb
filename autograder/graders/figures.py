"""Holding a result to a figure that a lecture prints."""

from typing import Any

from grovekit import lectures
from grovekit.compare import RESULT, as_number
from grovelab.checks import Verify, require


def rows(table: str) -> list[dict[str, Any]]:
    printed = lectures.table(table)
    return [dict(zip(printed["columns"], row, strict=True)) for row in printed["rows"]]


def require_figure(actual: Any, printed: float, what: str = RESULT) -> None:
    value = as_number(actual, what)
    require(
        abs(value - printed) <= lectures.PRINTED_PRECISION,
        f"{what} is {value:.6f}, but the lecture prints {printed:g}",
        value,
    )


def prints(figure: float) -> Verify:
    """For a call whose result is itself the figure."""
    return lambda actual, *_, **__: require_figure(actual, figure)
