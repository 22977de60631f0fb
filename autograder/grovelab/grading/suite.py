"""An assignment's checks, run against one program after another."""

import contextlib
import signal
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pytest

from grovekit.compare import Mismatch
from grovelab import limits
from grovelab.checks import Call, Calls, Verify
from grovelab.errors import CannotGrade
from grovelab.grading.cases import Case, Trial
from grovelab.grading.collection import Check
from grovelab.results import Cause
from grovelab.sandbox import messages
from grovelab.sandbox.messages import Returned
from grovelab.sandbox.replay import History, Program, Replay


@dataclass(eq=False)
class Attempt:
    """One program's run through one task's checks."""

    program: Program
    history: History
    """The calls that the worker had answered before."""
    passed: dict[Check, bool] = field(default_factory=dict)
    trials_of: dict[Check, list[Trial]] = field(default_factory=dict)
    timed_out: bool = False

    @property
    def trials(self) -> list[Trial]:
        return [trial for trials in self.trials_of.values() for trial in trials]

    @property
    def is_right(self) -> bool:
        return all(self.passed.values())

    @property
    def passed_a_general_check(self) -> bool:
        return any(passed and check.general for check, passed in self.passed.items())


class Suite:
    """The checks under one seed. Their cases are made when first needed, and then kept."""

    def __init__(self, checks: list[Check], reference: Mapping[str, Any], seed: int) -> None:
        self.reference, self.seed = reference, seed
        self.checks: dict[str, list[Check]] = {}
        for check in checks:
            self.checks.setdefault(check.task, []).append(check)
        self._cases: dict[Calls, list[Case]] = {}

    def generator(self, name: str) -> np.random.Generator:
        """Each check has its own stream, so that adding one changes no other's data."""
        return np.random.default_rng([self.seed, zlib.crc32(name.encode())])

    def cases(self, task: str, calls: Calls, verify: Verify | None) -> list[Case]:
        if calls not in self._cases:
            rng = self.generator(f"{task}.{calls.__name__}")
            made = list(calls(rng) or ())
            if not made or not all(isinstance(call, Call) for call in made):
                place = f"{calls.__code__.co_filename}, line {calls.__code__.co_firstlineno}"
                raise CannotGrade(f"{place}: a check must `yield call(...)`, once or more.")
            self._cases[calls] = [Case(task, call, verify, self.reference) for call in made]
        return self._cases[calls]

    def function_arguments(self, task: str) -> set[str] | None:
        """The tasks that its checks pass as arguments; None if only running them would tell."""
        if any(check.needs_pytest or not check.made_of for check in self.checks[task]):
            return None
        return {name for case in self._known_cases(task) for name in case.functions}

    def student(self, task: str, replay: Replay) -> Student:
        student = Student(self, task, replay)
        student.ask(self._known_cases(task))  # one exchange is quicker than one for each check
        return student

    def run(self, task: str, program: Program, replay: Replay) -> Attempt:
        with own_time_limited():
            replay.load(program)
            history = list(replay.history)
            student = self.student(task, replay)
            attempt = Attempt(program, history)
            for check in self.checks[task]:
                passed = self._run_check(check, student)
                if passed is not None:
                    attempt.passed[check], attempt.trials_of[check] = passed, student.trials
        attempt.timed_out = not {Cause.OUT_OF_TIME, Cause.ASLEEP}.isdisjoint(replay.stops)
        return attempt

    def _known_cases(self, task: str) -> list[Case]:
        parts = [check.made_of for check in self.checks[task] if not check.needs_pytest]
        return [case for part in parts if part for case in self.cases(task, *part)]

    def _run_check(self, check: Check, student: Student) -> bool | None:
        """Whether it passed; None if it was skipped. A fault in the check itself is raised."""
        student.trials = []
        is_simple = check.made_of and not check.needs_pytest  # it then makes its own generator
        error = check.run(student, None if is_simple else self.generator(check.id))
        if error is None:
            return True
        if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
            return None
        trials = student.trials
        is_assertion = isinstance(error, AssertionError | pytest.fail.Exception)
        if not (trials and (isinstance(error, Mismatch) or (is_assertion and not check.made_of))):
            raise error
        if not any(trial.failed for trial in trials):
            # A plain test objected. An assertion's text would show the grader's code, so none is.
            mismatch = error if isinstance(error, Mismatch) else Mismatch("", is_obvious=True)
            last = trials[-1]
            trials[-1] = Trial(last.case, last.payload, last.reply, True, mismatch)
        return False


class Student:
    """The `student` fixture: `student.gini(y)` calls the submission's `gini` in its worker."""

    def __init__(self, suite: Suite, task: str, replay: Replay) -> None:
        self._suite, self._task, self._replay = suite, task, replay
        self._replies: dict[Case, bytes] = {}
        self.trials: list[Trial] = []
        """Of the check that is running."""

    def ask(self, cases: list[Case]) -> None:
        cases = [case for case in cases if case not in self._replies]
        replies = self._replay.call(self._task, [case.request for case in cases])
        self._replies.update(zip(cases, replies, strict=True))

    def face(self, calls: Calls, verify: Verify | None) -> None:
        """The body of a test made by `@check`."""
        self._try(self._suite.cases(self._task, calls, verify))

    def __getattr__(self, task: str) -> Callable[..., Any]:
        if task != self._task:
            raise AttributeError(f"A check of {self._task} may call only student.{self._task}.")
        return self._call

    def _call(self, *args: Any, **kwargs: Any) -> Any:
        """A plain test judges the value for itself, so any value will do here."""
        case = Case(self._task, Call(args, kwargs), lambda *_, **__: None, self._suite.reference)
        self._try([case])
        reply = messages.decode_reply(self.trials[-1].payload)  # afresh: the test may change it
        assert isinstance(reply, Returned)
        return reply.value

    def _try(self, cases: list[Case]) -> None:
        self.ask(cases)
        trials = [case.judge(self._replies[case]) for case in cases]
        self.trials += trials
        if any(trial.failed for trial in trials):
            raise Mismatch(f"a call to {self._task} failed")


@contextlib.contextmanager
def own_time_limited() -> Iterator[None]:
    """So that an endless loop in a grader is reported, with its place, and hangs nothing."""
    if not hasattr(signal, "setitimer"):  # Windows
        yield
        return

    def give_up(*_: object) -> None:
        raise RuntimeError(f"The graders ran past their own limit of {limits.GRADER_SECONDS:g} s.")

    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, limits.GRADER_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
