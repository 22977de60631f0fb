"""Gives nbgrader's commands the one-line errors that `grovelab` has."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import Any

from nbformat.reader import NotJSONError
from nbgrader.converters import NbGraderException

from grovelab.errors import explain


@contextmanager
def stopping(app: Any, stop: Callable[[str], BaseException]) -> Iterator[None]:
    """Logs an expected failure, and raises in its place the one that nbgrader ends quietly on."""
    try:
        yield
    except Exception as error:
        if line := explain(error):
            app.log.error("%s", line)
            raise stop(line) from None
        raise


def explain_failures(app: Any, is_server: bool) -> None:
    app.log.addFilter(_explain_logged)
    if not is_server:
        _explain_uncaught(app)


def _explain_uncaught(app: Any) -> None:
    earlier = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if line := explain(error):
            app.log.error("%s", line)
        else:
            earlier(kind, error, trace)

    sys.excepthook = hook


def _explain_logged(record: logging.LogRecord) -> bool:
    """A filter for the log, in which a converter puts the traceback of whatever it catches."""
    error = sys.exception()
    if error is None or (record.funcName, record.levelno) != ("convert_notebooks", logging.ERROR):
        return True
    line = str(error) if isinstance(error, NbGraderException) else explain(error)
    if isinstance(error, NotJSONError):
        line = "A notebook is damaged or cut short. `grovelab grade` makes autograded ones again."
    if line is None:
        return True
    # It logs each error several times, and ends with advice that suits only an old gradebook.
    is_first = not hasattr(error, "is_explained")
    vars(error)["is_explained"] = True
    record.msg, record.args = "%s", (line,)
    return is_first
