"""An assignment's pytest graders, collected once and run against one program after another."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pytest
from _pytest.runner import runtestprotocol

from grovekit.compare import Mismatch
from grovelab.checks import Call, Calls, Verify
from grovelab.grading.cases import Case, Trial
from grovelab.sandbox.messages import Program, Returned
from grovelab.sandbox.worker import Sandbox


@dataclass(eq=False)
class Check:
    item: pytest.Function
    name: str
    weight: float
    general: bool
    needs_pytest: bool
    """False if it has no fixtures or marks to see to, so that it can simply be called."""

    @property
    def made_of(self) -> tuple[Calls, Verify | None] | None:
        """What `@check` was given; None for a plain pytest test."""
        return getattr(self.item.obj, "made_of", None)


@dataclass
class Attempt:
    """One program's run through one task's checks."""

    passed: dict[Check, bool] = field(default_factory=dict)
    trials: list[Trial] = field(default_factory=list)
    timed_out: bool = False

    @property
    def is_right(self) -> bool:
        return all(self.passed.values())

    @property
    def passed_a_general_check(self) -> bool:
        return any(passed and check.general for check, passed in self.passed.items())


class Student:
    """The `student` fixture: `student.gini(y)` calls the submission's `gini` in its worker."""

    def __init__(self, suite: "Suite", task: str, attempt: Attempt) -> None:
        self._suite, self._task, self._trials = suite, task, attempt.trials
        self._replies: dict[Case, bytes] = {}

    def ask(self, cases: list[Case]) -> None:
        """Have the worker answer all of `cases` in one exchange."""
        cases = [case for case in cases if case not in self._replies]
        replies = self._suite.sandbox.call(self._task, [case.request for case in cases])
        self._replies.update(zip(cases, replies, strict=True))

    def face(self, calls: Calls, verify: Verify | None) -> None:
        cases = self._suite.cases(self._task, calls, verify)
        self.ask(cases)
        trials = [case.judge(self._replies[case]) for case in cases]
        self._trials += trials
        if any(trial.failed for trial in trials):
            raise Mismatch

    def __getattr__(self, task: str) -> Callable[..., Any]:
        if task != self._task:
            raise AttributeError(f"A check of {self._task} may call only student.{self._task}.")
        return self._call

    def _call(self, *args: Any, **kwargs: Any) -> Any:
        case = Case(self._task, Call(args, kwargs), lambda *_, **__: None, self._suite.reference)
        trial = case.judge(self._suite.sandbox.call(self._task, [case.request])[0])
        self._trials.append(trial)
        if trial.failed or not isinstance(trial.reply, Returned):
            raise Mismatch
        return trial.reply.value


class Fixtures:
    """The plugin that gives graders their fixtures, and hands their exceptions to the suite."""

    def __init__(self) -> None:
        self.current: tuple[Suite, Student] | None = None
        self.error: BaseException | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "task(name, weight=1, general=False): what is graded")

    @pytest.fixture
    def student(self) -> Student:
        assert self.current
        return self.current[1]

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        assert self.current
        return self.current[0].generator(request.node.name)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """No traceback is formatted: it would be slow, and would show the grader's code."""
        if call.excinfo:
            self.error = self.error or call.excinfo.value
        outcome: Any = "failed" if call.excinfo else "passed"
        when: Any = call.when
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, None, when)


class Suite:
    def __init__(
        self,
        items: Iterable[pytest.Item],
        fixtures: Fixtures,
        reference: dict[str, Any],
        sandbox: Sandbox,
    ) -> None:
        self.reference, self.sandbox, self._fixtures = reference, sandbox, fixtures
        self.checks: dict[str, list[Check]] = {}
        self.seed = 0
        self._cases: dict[Calls, list[Case]] = {}
        for item in items:
            marker = item.get_closest_marker("task")
            if marker is None or not isinstance(item, pytest.Function):
                raise RuntimeError(f"{item.nodeid} needs @check(TASK) or @pytest.mark.task(TASK).")
            name = (item.obj.__doc__ or item.name).strip().split("\n")[0].rstrip(".")
            weight, general = marker.kwargs.get("weight", 1), marker.kwargs.get("general", False)
            needs_pytest = item.fixturenames != ["student"] or len([*item.iter_markers()]) > 1
            check = Check(item, name, weight, general, needs_pytest or item.cls is not None)
            self.checks.setdefault(marker.args[0], []).append(check)

    def reseed(self, seed: int) -> None:
        self.seed = seed
        self._cases.clear()

    def generator(self, name: str) -> np.random.Generator:
        """Each check has its own stream, so that adding one changes no other's data."""
        return np.random.default_rng([self.seed, zlib.crc32(name.encode())])

    def cases(self, task: str, calls: Calls, verify: Verify | None) -> list[Case]:
        if calls not in self._cases:
            rng = self.generator(f"{task}.{calls.__name__}")
            self._cases[calls] = [Case(task, call, verify, self.reference) for call in calls(rng)]
            if not self._cases[calls]:
                raise RuntimeError(f"{calls.__name__} makes no call.")
        return self._cases[calls]

    def functions_passed(self, task: str) -> set[str] | None:
        """The tasks that its checks pass as arguments; None if only running them would tell."""
        passed: set[str] = set()
        for check in self.checks[task]:
            if not check.made_of:
                return None
            passed.update(*(case.functions for case in self.cases(task, *check.made_of)))
        return passed

    def run(self, task: str, program: Program) -> Attempt:
        attempt = Attempt()
        student = Student(self, task, attempt)
        self.sandbox.load(program)
        made_of = [check.made_of for check in self.checks[task] if not check.needs_pytest]
        student.ask([case for parts in made_of if parts for case in self.cases(task, *parts)])
        for check in self.checks[task]:
            calls_before = len(attempt.trials)
            error = self._run_check(check, student)
            if isinstance(error, pytest.skip.Exception):
                continue
            trials = attempt.trials[calls_before:]
            is_assertion = isinstance(error, AssertionError | pytest.fail.Exception)
            is_verdict = isinstance(error, Mismatch) or (is_assertion and not check.made_of)
            if error and not (is_verdict and trials):
                raise error
            if error and not any(trial.failed for trial in trials):
                # A plain assert. Its own text would show the grader's code.
                trials[-1].why = "" if is_assertion else str(error)
            attempt.passed[check] = error is None
        attempt.timed_out = self.sandbox.timed_out
        return attempt

    def _run_check(self, check: Check, student: Student) -> BaseException | None:
        if check.needs_pytest:
            self._fixtures.current, self._fixtures.error = (self, student), None
            runtestprotocol(check.item, log=False)
            return self._fixtures.error
        try:
            check.item.obj(student)
        except (Exception, pytest.fail.Exception, pytest.skip.Exception) as error:
            return error
        return None
