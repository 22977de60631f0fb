"""Shows that a slow experiment is at work, and cuts it short on slow code."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grovekit.selfcheck import in_notebook

T = TypeVar("T")

CUT_SHORT = "Time ran out, so part of this was left undone. Pass full=True to wait for it all."


@dataclass
class _Line:
    """The running experiment's bars, outermost first, and the notebook output that shows them."""

    output: Any = None
    bars: dict[str, str] = field(default_factory=dict)
    shown: float = 0.0

    def refresh(self) -> None:
        if self.output and time.monotonic() - self.shown > 0.25:
            self.output.update({"text/plain": "   ".join(self.bars.values())}, raw=True)
            self.shown = time.monotonic()


_line = _Line()


@contextmanager
def status_line() -> Iterator[None]:
    """A line in the notebook for `progress` to write on. It is emptied, so none of it is saved."""
    if in_notebook():
        from IPython.display import display

        _line.output = display({"text/plain": "Running ..."}, raw=True, display_id=True)
    try:
        yield
    finally:
        if _line.output:
            _line.output.update({"text/html": "", "text/plain": ""}, raw=True)
        _line.output, _line.bars = None, {}


def progress(items: Sequence[T], label: str, seconds: float | None = None) -> Iterator[T]:
    """Yield `items`, with a bar on the status line.

    With `seconds`, stop early when that much processor time has been spent.
    """
    started = time.process_time()
    try:
        for done, item in enumerate(items):
            if done and seconds is not None and time.process_time() - started > seconds:
                return
            bar = "#" * (20 * done // len(items))
            _line.bars[label] = f"{label} [{bar:<20}] {done}/{len(items)}"
            _line.refresh()
            yield item
    finally:
        _line.bars.pop(label, None)
