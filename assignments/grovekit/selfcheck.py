"""The public checks: a few examples per task, run on the student's own machine."""

import copy
import os
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grovekit.compare import ABSOLUTE, Mismatch, require_equal
from grovekit.literal import brief, call_text

_LIBRARIES = tuple(str(Path(file).parent) + os.sep for file in (__file__, np.__file__))


class Example(NamedTuple):
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    gives: Any
    within: float


class Problem(NamedTuple):
    text: str
    is_unwritten: bool = False
    """Whether a function is still the stub, as opposed to wrong."""


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the kit."""
        return str(self).splitlines()


_seen: dict[str, tuple[Example, ...]] = {}


def example(*args: Any, gives: Any, within: float = ABSOLUTE, **kwargs: Any) -> Example:
    """One call's arguments, and the result that it `gives`."""
    return Example(args, kwargs, gives, within)


def check(task: str, *examples: Example) -> None:
    """Try the caller's function named `task` on `examples`, and say how it went.

    A notebook carries on after a failure. Under pytest and `nbgrader validate` it raises.
    """
    __tracebackhide__ = True
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        raise CheckFailed(
            "This notebook was autograded without Grovelab's configuration, so the hidden "
            "graders did not run and this is not a mark. Run nbgrader in the course folder, "
            "beside the nbgrader_config.py that `grovelab init` wrote."
        )
    _seen[task] = examples
    problem = first_problem(task, sys._getframe(1).f_globals)
    if problem is None:
        print(f"{task}: the public checks pass. The hidden checks go further: see the docstring.")
    elif mode == "validate" or not in_notebook():
        raise CheckFailed(problem.text)
    else:
        # Jupyter shades the error stream, so a wrong answer stands out from a blank one.
        print(problem.text, file=sys.stdout if problem.is_unwritten else sys.stderr)


def first_problem(task: str, namespace: Mapping[str, Any]) -> Problem | None:
    """What is wrong with `task` on the examples of its latest check, if anything."""
    if not callable(namespace.get(task)):
        return Problem(f"{task}: there is no function of this name. Run the cell that defines it.")
    for case in _seen.get(task, ()):
        if problem := _try_example(task, case, namespace):
            return problem
    return None


def describe_error(error: BaseException) -> str:
    """An exception, with the last line of the student's own code that it passed through."""
    text = f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    for frame in reversed(frames):
        if not frame.filename.startswith(_LIBRARIES):
            return f"{text}\n  at:       line {frame.lineno}, in {frame.name}: {frame.line}"
    return text


def unwritten(error: NotImplementedError) -> str:
    """The name of the function whose stub raised `error`."""
    return traceback.extract_tb(error.__traceback__)[-1].name


def _try_example(task: str, case: Example, namespace: Mapping[str, Any]) -> Problem | None:
    def fresh(value: Any) -> Any:
        if callable(value):  # it may have been redefined since the example was made
            return namespace.get(getattr(value, "__name__", ""), value)
        return copy.deepcopy(value)

    args = [fresh(value) for value in case.args]
    kwargs = {key: fresh(value) for key, value in case.kwargs.items()}
    before = _state(args, kwargs)
    heading = f"{task}: not right yet.\n  call:     {call_text(task, case.args, case.kwargs)}"
    try:
        actual = namespace[task](*args, **kwargs)
    except NotImplementedError as error:
        if (blank := unwritten(error)) != task:
            advice = f"It needs {blank}, which is not written yet."
        else:
            advice = "Replace `raise NotImplementedError()` with your code."
        return Problem(f"{task}: still to do. {advice}", is_unwritten=True)
    except Exception as error:
        return Problem(f"{heading}\n  raised:   {describe_error(error)}")
    try:
        require_equal(actual, case.gives, within=case.within)
    except Mismatch as mismatch:
        expected, got = brief(case.gives), brief(actual)
        why = "" if mismatch.is_obvious else f"\n  why:      {mismatch}"
        return Problem(f"{heading}\n  expected: {expected}\n  got:      {got}{why}")
    if before != _state(args, kwargs):
        return Problem(f"{heading}\n  why:      it changed one of its arguments; work on a copy")
    return None


def _state(args: list[Any], kwargs: dict[str, Any]) -> str | None:
    """The arguments as text, in which any change shows. None if one now contains itself."""
    try:
        return call_text("", args, kwargs)
    except RecursionError:
        return None


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and ipython.get_ipython() is not None
