"""`pytest autograder`: the graders as ordinary tests of one submission, or of the reference.

The submission is first graded as `grovelab score` would grade it, for the table of points.
pytest then runs each selected test against the program whose run gave its task's points.
"""

import contextlib
import re
from collections.abc import Generator
from pathlib import Path

import numpy as np
import pytest

from grovekit.compare import Mismatch
from grovelab.course.layout import Course
from grovelab.course.reference import Reference
from grovelab.errors import GrovelabError, NoConfinement
from grovelab.grading.collection import MARKER
from grovelab.grading.grader import Grader, Verdict
from grovelab.grading.jobs import Job, Setup
from grovelab.grading.suite import Attempt, Student, Suite
from grovelab.sandbox.launch import Launcher, Unconfined, start_launcher
from grovelab.sandbox.replay import Program, Replay
from grovelab.sandbox.workers import Sandbox
from grovelab.terminal import points_table


def activate(config: pytest.Config, root: Path) -> None:
    """Called by a course's autograder/conftest.py."""
    config.addinivalue_line("markers", MARKER)
    try:
        config.pluginmanager.register(GradingSession(config, Course(root)))
    except GrovelabError as error:
        raise pytest.UsageError(str(error)) from None


class GradingSession:
    def __init__(self, config: pytest.Config, course: Course) -> None:
        self._course = course
        submission = config.getoption("submission", None)
        seed = config.getoption("grading_seed", None)
        self._is_reference = submission is None
        self._confined = not config.getoption("unconfined", False)
        self._seed = course.seed() if seed is None else seed
        if not 0 <= self._seed < 2**63:
            raise GrovelabError("--grading-seed must be from 0 to 2**63 - 1.")
        named = config.getoption("assignment", None)
        named = named and course.require(named)
        if submission is None:
            names = [named] if named else course.assignments
            self._jobs = {name: Job.read(course.solution(name), self._seed) for name in names}
        elif Path(submission).exists():
            job = Job.read(Path(submission), self._seed)
            self._jobs = {named or _recognise(course, job): job}
        else:
            raise GrovelabError(f"There is no file or folder {submission}.")
        self._graded: dict[str, tuple[Suite, Verdict]] = {}
        self._students: dict[tuple[str, str], Student] = {}
        self._worker_life, self._sandbox_life = contextlib.ExitStack(), contextlib.ExitStack()
        config.add_cleanup(self._sandbox_life.close)
        config.add_cleanup(self._worker_life.close)

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if collection_path == self._course.graders.with_name("grovelab"):
            return True
        unwanted = collection_path.name in set(self._course.assignments) - self._jobs.keys()
        return (unwanted and collection_path.parent == self._course.graders) or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        """Leaves out the checks of other assignments, and of tasks that the lesson does not set."""
        points = {name: self._course.points(name) for name in self._jobs}
        unset = [
            item
            for item in items
            if (names := self._names(item)) and names[1] not in points.get(names[0], ())
        ]
        if unset:
            config.hook.pytest_deselected(items=unset)
            items[:] = [item for item in items if item not in unset]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        selected = {names[0]: None for names in map(self._names, session.items) if names}
        if selected and not (session.config.option.collectonly or session.testsfailed):
            try:
                self._grade(list(selected))
            except GrovelabError as error:
                raise pytest.UsageError(str(error)) from None

    @pytest.fixture
    def student(self, request: pytest.FixtureRequest) -> Student:
        """A task's tests share one worker and its limits, as they do in grading."""
        names = self._names(request.node)
        assert names, "a hidden check needs @check(TASK) or @pytest.mark.task(TASK)"
        if names not in self._students:
            self._worker_life.close()
            replay = self._worker_life.enter_context(Replay(self._sandbox))
            (suite, verdict), task = self._graded[names[0]], names[1]
            attempt = verdict.attempts.get(task, Attempt(Program([]), []))
            replay.repeat(attempt.history)
            replay.load(attempt.program)
            self._students = {names: suite.student(task, replay)}
        return self._students[names]

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        names = self._names(request.node)
        assert names, "a hidden check needs @check(TASK) or @pytest.mark.task(TASK)"
        return self._graded[names[0]][0].generator(request.node.name)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        """A wrong answer is reported by the student's feedback, in place of a traceback."""
        try:
            return (yield)
        except Mismatch, AssertionError:
            if not (names := self._names(item)):
                raise
            result = self._graded[names[0]][1].result
            task = result.tasks.get(names[1])
            if task and task.status == "passed":
                raise
        pytest.fail(task.feedback if task else "\n".join(result.notes), pytrace=False)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for _, verdict in self._graded.values():
            terminalreporter.section("points")
            terminalreporter.write_line(points_table(verdict.result))

    def _names(self, item: pytest.Item) -> tuple[str, str] | None:
        """The assignment and the task that an item checks."""
        marker = item.get_closest_marker("task")
        if marker is None or not item.path.is_relative_to(self._course.graders):
            return None
        return item.path.relative_to(self._course.graders).parts[0], marker.args[0]

    def _grade(self, assignments: list[str]) -> None:
        launcher = self._launcher()
        self._sandbox = self._sandbox_life.enter_context(contextlib.closing(Sandbox(launcher)))
        for name in assignments:
            setup = Setup.of(self._course, name, not isinstance(launcher, Unconfined))
            grader = Grader(setup, self._sandbox)
            if not self._is_reference:
                grader.prove(self._seed)
            self._graded[name] = grader.suite(self._seed), grader.grade(self._jobs[name])

    def _launcher(self) -> Launcher:
        try:
            launcher = start_launcher(self._course.kit, self._confined)
            launcher.wait_until_ready()
        except NoConfinement:
            if self._is_reference:  # the course's own code can be trusted
                return Unconfined(self._course.kit)
            raise
        return launcher


def _recognise(course: Course, job: Job) -> str:
    """The assignment whose functions the files define most of; failing that, by their names."""
    defined = {
        (function or variable).decode()
        for data in job.files.values()
        for function, variable in re.findall(rb"def +(\w+)|(?:^|\"|\\n)(\w+) ?=", data or b"", re.M)
    }
    names = " ".join([job.path, *job.files])
    merit = {
        name: (len(defined & Reference(course.solution(name)).functions.keys()), name in names)
        for name in course.assignments
    }
    best = [name for name in merit if merit[name] == max(merit.values())]
    if len(best) != 1:
        cause = job.refusal[1] if job.refusal else "It may be empty, damaged or an export."
        raise GrovelabError(
            f"Cannot tell which assignment {job.path} is for. {cause} Name it with --assignment."
        )
    return best[0]
