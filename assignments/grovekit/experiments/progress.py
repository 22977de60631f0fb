"""Shows that a slow experiment is at work, and cuts it short on slow code."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from grovekit.desk.sources import shell

T = TypeVar("T")

CUT_SHORT = "Time ran out, so part of this was left undone. Pass full=True to wait for it all."


@dataclass
class _Line:
    """The running experiment's bars, outermost first, and the notebook output that shows them."""

    output: Any = None
    bars: dict[str, str] = field(default_factory=dict)
    started: float = 0.0
    shown: float = 0.0

    def refresh(self) -> None:
        if self.output and time.monotonic() - self.shown > 0.25:
            clock = f"Running for {time.monotonic() - self.started:.0f} s"
            self.output.update({"text/plain": "   ".join([clock, *self.bars.values()])}, raw=True)
            self.shown = time.monotonic()


_line = _Line()


@contextmanager
def status_line() -> Iterator[None]:
    """A line in the notebook for `progress` to write on. It is emptied, so none of it is saved."""
    if not shell():
        yield
        return
    from IPython.display import display

    def keep_time() -> None:
        # A bar cannot move during one long call to the student's code, but the clock can.
        while not finished.wait(1):
            _line.refresh()

    _line.output = display({"text/plain": "Running ..."}, raw=True, display_id=True)
    _line.started, finished = time.monotonic(), threading.Event()
    clock = threading.Thread(target=keep_time, daemon=True)
    clock.start()
    try:
        yield
    finally:
        finished.set()
        clock.join()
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
