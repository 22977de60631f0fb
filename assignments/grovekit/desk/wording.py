"""What a public check says when it fails."""

import os
import sysconfig
import textwrap
import traceback
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grovekit.causes.comparisons import Comparison
from grovekit.causes.trees import side_by_side
from grovekit.compare import Finding
from grovekit.desk.limit import TookTooLong
from grovekit.desk.trying import Outcome
from grovekit.literal import brief_pair

WIDTH = 83
"""`nbgrader validate` cuts off longer lines."""

_LIBRARIES = tuple(
    f"{folder}{os.sep}"
    for folder in (Path(__file__).parents[1], *np.__path__, sysconfig.get_path("stdlib"))
)
REFUSALS = {
    ModuleNotFoundError: (
        "an answer and its helpers may use only NumPy, the standard library and the names that "
        "the notebook's first cell imports"
    ),
    EOFError: "graded code cannot ask for input",
    FileNotFoundError: "graded code cannot read your files",
    PermissionError: "graded code cannot start processes or use the network",
}
"""The errors that come of the grader's rules."""


class Problem(NamedTuple):
    text: str
    is_unwritten: bool = False
    """Whether a function is still the stub, as opposed to wrong."""


def on_outcomes(outcomes: list[Outcome], culprit: str | None, cause: Finding | None) -> Problem:
    """For all of a task's outcomes, of which some failed. `culprit` is an earlier, wrong task."""
    failure = next(outcome for outcome in outcomes if outcome.failed)
    task, error = failure.task, failure.error
    if isinstance(error, SyntaxError):
        return on_syntax_error(task, error)
    if isinstance(error, NameError) and error.name == task:
        return Problem(
            _text(f"{task}: there is no function of this name. Run the cell that defines it.")
        )
    if isinstance(error, NotImplementedError):
        if (blank := unwritten(error)) != task:
            advice = f"It needs {blank}, which is not written yet."
        else:
            advice = "Replace `raise NotImplementedError()` with your code."
        return Problem(_text(f"{task}: still to do. {advice}"), is_unwritten=True)
    heading = _heading(task, "not right yet.", culprit)
    text = _text(
        heading, cause=cause.text if cause else "", call=failure.call, **_what_happened(failure)
    )
    trees = side_by_side(Comparison({}, failure.example.gives, failure.got, failure.mismatch))
    return Problem("\n".join([text, *(f"  {line}" for line in trees.splitlines())]))


def on_refusal(failure: Outcome, culprit: str | None) -> Problem:
    assert failure.error
    why = next(why for kind, why in REFUSALS.items() if isinstance(failure.error, kind))
    heading = _heading(failure.task, "the grader would refuse this.", culprit)
    return Problem(_text(heading, call=failure.call, **_raised(failure.error), why=why))


def on_syntax_error(task: str, error: SyntaxError) -> Problem:
    heading = f"{task}: Python cannot read the code. Mend it, and run it again."
    place = f"{Path(error.filename or '').name}, line {error.lineno}: {(error.text or '').strip()}"
    return Problem(_text(heading, raised=f"{type(error).__name__}: {error.msg}", at=place))


def describe_error(heading: str, error: BaseException) -> str:
    return _text(heading, **_raised(error))


def unwritten(error: NotImplementedError) -> str:
    """The name of the function whose stub raised `error`."""
    return traceback.extract_tb(error.__traceback__)[-1].name


def _heading(task: str, verdict: str, culprit: str | None) -> str:
    if culprit:
        return f"{task}: mend {culprit} first. It is used here, and fails its own check."
    return f"{task}: {verdict}"


def _what_happened(failure: Outcome) -> dict[str, str]:
    if isinstance(failure.error, TookTooLong):
        why = "the call took too long, and was stopped. Is there an endless loop?"
        return {"why": why, "at": _place(failure.error)}
    if failure.error is not None:
        return _raised(failure.error)
    if failure.mismatch:
        why = "" if failure.mismatch.is_obvious else str(failure.mismatch)
        expected, got = brief_pair(failure.example.gives, failure.got)
        return {"expected": expected, "got": got, "why": why}
    return {"why": "it changed one of its arguments; work on a copy"}


def _raised(error: BaseException) -> dict[str, str]:
    return {"raised": f"{type(error).__name__}: {error}", "at": _place(error)}


def _place(error: BaseException) -> str:
    """The last line of the student's own code that `error` passed through."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.line and not frame.filename.startswith(_LIBRARIES):
            return f"line {frame.lineno}, in {frame.name}: {frame.line}"
    return ""


def _text(heading: str, **rows: str) -> str:
    """Lines break only at spaces. Those of a call are within its brackets, so it can be pasted."""
    wrapper = textwrap.TextWrapper(WIDTH, break_long_words=False, break_on_hyphens=False)
    lines = wrapper.wrap(heading)
    wrapper.subsequent_indent = " " * 12
    for label, text in rows.items():
        wrapper.initial_indent = f"  {label + ':':<10}"
        lines += wrapper.wrap(text)
    return "\n".join(lines)
