"""Calls a student's function on examples, and records what came of each call."""

import copy
import io
import math
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any, NamedTuple

from grovekit.compare import Mismatch, require_equal
from grovekit.desk.limit import TookTooLong, call_within
from grovekit.literal import call_text

SECONDS = 3.0
"""Processor time for one call. The grader allows as much for all of a task's far larger calls."""

Namespace = dict[str, Any]


class Example(NamedTuple):
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    gives: Any
    within: float


@dataclass(frozen=True)
class Named:
    """In an example, the student's function of this name, as it is defined when it is needed."""

    name: str

    def __repr__(self) -> str:
        return self.name


@dataclass
class Outcome:
    """What a task's function did on one example."""

    task: str
    example: Example
    got: Any = None
    error: BaseException | None = None
    mismatch: Mismatch | None = None
    changed_argument: bool = False

    @property
    def failed(self) -> bool:
        return self.error is not None or self.mismatch is not None or self.changed_argument

    @property
    def call(self) -> str:
        return call_text(self.task, self.example.args, self.example.kwargs)


def try_examples(
    task: str, examples: Iterable[Example], namespace: Namespace, seconds: float = SECONDS
) -> list[Outcome]:
    """One outcome for each example, in order, up to the first that takes too long."""
    outcomes = []
    with ExitStack() as stack:
        for example in examples:
            outcomes.append(outcome := try_example(task, example, namespace, seconds))
            if isinstance(outcome.error, TookTooLong):
                break
            if outcome.failed:
                # The student's last prints are then those of the call that is reported.
                stack.enter_context(silence())
    return outcomes


def try_example(
    task: str, example: Example, namespace: Namespace, seconds: float = SECONDS
) -> Outcome:
    def fresh(value: Any) -> Any:
        # `eval`, unlike indexing, raises what the student's own code would for a missing name.
        return eval(value.name, namespace) if isinstance(value, Named) else copy.deepcopy(value)

    outcome = Outcome(task, example)
    try:
        function, *args = map(fresh, (Named(task), *example.args))
        kwargs = {key: fresh(value) for key, value in example.kwargs.items()}
        before = _state(args, kwargs)
        # At the desk, waiting may be a pause in the debugger. nbgrader allows a cell only 30 s.
        patience = 2 * seconds if is_validating() else math.inf
        outcome.got = call_within(seconds, patience, lambda: function(*args, **kwargs))
    except (Exception, SystemExit, TookTooLong) as error:
        outcome.error = error
        return outcome
    outcome.changed_argument = before != _state(args, kwargs)
    try:
        require_equal(outcome.got, example.gives, within=example.within)
    except Mismatch as mismatch:
        outcome.mismatch = mismatch
    return outcome


def first_failure(outcomes: Iterable[Outcome]) -> Outcome | None:
    return next((outcome for outcome in outcomes if outcome.failed), None)


def functions_passed(examples: Iterable[Example]) -> set[str]:
    values = (value for e in examples for value in (*e.args, *e.kwargs.values()))
    return {value.name for value in values if isinstance(value, Named)}


def is_validating() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "validate"


@contextmanager
def silence() -> Iterator[None]:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


def _state(args: list[Any], kwargs: dict[str, Any]) -> str | None:
    """The arguments as text, in which any change shows. None if one now contains itself."""
    try:
        return call_text("", args, kwargs)
    except RecursionError:
        return None
