"""Shows that a slow experiment is at work, and cuts it short on slow code."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from grovekit.selfcheck import in_notebook

T = TypeVar("T")

CUT_SHORT = "Time ran out, so part of this was left undone. Pass full=True to wait for it all."

_lines: list[Any] = []


@contextmanager
def status_line() -> Iterator[None]:
    """A line in the notebook for `progress` to write on. It is emptied, so none of it is saved."""
    if not in_notebook():
        yield
        return
    from IPython.display import display

    _lines.append(display({"text/plain": "Running ..."}, raw=True, display_id=True))
    try:
        yield
    finally:
        _lines.pop().update({"text/html": "", "text/plain": ""}, raw=True)


def progress(items: Sequence[T], label: str, seconds: float | None = None) -> Iterator[T]:
    """Yield `items`, with a bar on the status line.

    With `seconds`, stop early when that much processor time has been spent.
    """
    started, shown = time.process_time(), 0.0
    for done, item in enumerate(items):
        if done and seconds is not None and time.process_time() - started > seconds:
            break
        if time.monotonic() - shown > 0.25:
            _say(f"{label} [{'#' * (20 * done // len(items)):<20}] {done}/{len(items)}")
            shown = time.monotonic()
        yield item
    _say("Running ...")


def _say(text: str) -> None:
    if _lines:
        _lines[-1].update({"text/plain": text}, raw=True)
