"""`pytest autograder`: grades one submission, or the reference, inside the user's own pytest."""

import contextlib
import re
from pathlib import Path

import pytest

from grovelab.course.layout import Course
from grovelab.course.reference import Reference
from grovelab.errors import GrovelabError, NoConfinement
from grovelab.grading.judge import judge
from grovelab.grading.marking import Marker
from grovelab.grading.suite import Fixtures
from grovelab.results import Result
from grovelab.running.jobs import Job, Setup
from grovelab.running.pool import job_for
from grovelab.sandbox.launch import Confined, Launcher, Unconfined
from grovelab.sandbox.worker import Sandbox
from grovelab.terminal import points_table


def activate(config: pytest.Config, root: Path) -> None:
    """Called by a course's autograder/conftest.py, so that other projects never see this."""
    try:
        session = GradingSession(config, Course(root))
    except GrovelabError as error:
        raise pytest.UsageError(str(error)) from None
    config.pluginmanager.register(session.fixtures)
    config.pluginmanager.register(session)


class GradingSession:
    def __init__(self, config: pytest.Config, course: Course) -> None:
        self.fixtures = Fixtures()
        self._course, self._option = course, config.option
        self._results: list[Result] = []
        self._collected: list[pytest.Item] = []
        seed = course.seed() if self._option.grading_seed is None else self._option.grading_seed
        if not 0 <= seed < 2**63:
            raise GrovelabError("--grading-seed must be from 0 to 2**63 - 1.")
        named = self._option.assignment and course.require(self._option.assignment)
        if self._option.submission is None:
            names = [named] if named else course.assignments
            self._jobs = {name: job_for(course.solution(name), seed) for name in names}
        else:
            path = Path(self._option.submission)
            if not path.exists():
                raise GrovelabError(f"There is no file or folder {path}.")
            job = job_for(path, seed)
            self._jobs = {named or _recognise(course, job): job}

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if collection_path == self._course.graders.with_name("grovelab"):
            return True
        unwanted = collection_path.name in set(self._course.assignments) - self._jobs.keys()
        return (unwanted and collection_path.parent == self._course.graders) or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self._collected = list(items)  # a mark needs every check, whatever -k selects to show

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if self._option.collectonly or session.testsfailed:
            return None
        try:
            with contextlib.closing(Sandbox(launcher := self._launcher())) as sandbox:
                for assignment, job in self._jobs.items():
                    self._grade(session, assignment, job, sandbox, isinstance(launcher, Confined))
        except GrovelabError as error:
            raise pytest.UsageError(str(error)) from None
        return True

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for result in self._results:
            terminalreporter.section("points")
            terminalreporter.write_line(points_table(result))

    def _launcher(self) -> Launcher:
        if self._option.unconfined:
            return Unconfined(self._course.kit)
        try:
            launcher = Confined(self._course.kit)
            launcher.wait_until_ready()
        except NoConfinement:
            if self._option.submission is None:  # the course's own reference
                return Unconfined(self._course.kit)
            raise
        return launcher

    def _grade(
        self, session: pytest.Session, assignment: str, job: Job, sandbox: Sandbox, confined: bool
    ) -> None:
        folder = self._course.graders / assignment
        items = [item for item in self._collected if item.path.is_relative_to(folder)]
        if not items:
            return
        if {item.path for item in items} != set(folder.rglob("test_*.py")):
            raise GrovelabError("A mark needs all the graders. Run `pytest autograder -k WORD`.")
        setup = Setup.of(self._course, assignment, confined)
        marker = Marker(self._course, assignment, items, self.fixtures, sandbox)
        result = judge(marker, setup, job).result
        self._results.append(result)
        if result.score is None:
            _report(items[0], "\n".join(result.notes))
        for name, task in result.tasks.items():
            passed = {check.name: check.passed for check in task.checks}
            explained = False
            for check in marker.suite.checks[name]:
                if check.item in session.items and check.name in passed:
                    again = explained and task.status == "failed"
                    failure = f"See {name}'s feedback above." if again else task.feedback
                    _report(check.item, None if passed[check.name] else failure)
                    explained |= not passed[check.name]


def _report(item: pytest.Item, failure: str | None) -> None:
    hook = item.ihook
    hook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    for when in ("setup", "call", "teardown"):
        failed = failure is not None and when == "call"
        outcome = "failed" if failed else "passed"
        text = failure if failed else None
        report = pytest.TestReport(item.nodeid, item.location, {}, outcome, text, when)  # type: ignore[arg-type]
        hook.pytest_runtest_logreport(report=report)
    hook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)


def _recognise(course: Course, job: Job) -> str:
    """The assignment whose functions the files define most of; failing that, by their names."""
    defined = {
        (function or variable).decode()
        for data in job.files.values()
        for function, variable in re.findall(rb"def +(\w+)|(?:^|\"|\\n)(\w+) ?=", data or b"", re.M)
    }
    names = " ".join([job.path, *job.files])
    merit = {
        name: (len(defined & Reference.read(course.solution(name)).functions.keys()), name in names)
        for name in course.assignments
    }
    best = [name for name in merit if merit[name] == max(merit.values())]
    if len(best) != 1:
        cause = job.refusal or "It may be empty, damaged or an export."
        raise GrovelabError(
            f"Cannot tell which assignment {job.path} is for. {cause} Name it with --assignment."
        )
    return best[0]
