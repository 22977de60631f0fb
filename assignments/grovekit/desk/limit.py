"""Stops an endless loop. A thread does it, since Windows has no timer signals."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class TookTooLong(BaseException):
    """Not an `Exception`, so that the student's own `except Exception` lets it through."""


def call_within(seconds: float, elapsed_seconds: float, function: Callable[[], T]) -> T:
    """Raises `TookTooLong` in `function` after that much processor time, or elapsed time."""
    import ctypes  # not at the top, since the grader's workers load the kit and have no use for it

    thread, finished = ctypes.c_ulong(threading.get_ident()), threading.Event()
    deadline, last_moment = time.process_time() + seconds, time.monotonic() + elapsed_seconds

    def watch() -> None:
        # Again and again, since a bare `except:` may swallow it.
        while not finished.wait(0.1):
            if time.process_time() > deadline or time.monotonic() > last_moment:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TookTooLong))

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        try:
            watcher.start()
            return function()
        finally:
            finished.set()
    finally:
        finished.set()  # the exception may have struck just before the first attempt
        watcher.join()
