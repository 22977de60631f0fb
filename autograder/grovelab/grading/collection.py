"""Finds an assignment's checks with pytest, once for a whole class, and runs them."""

import inspect
import os
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from grovelab.checks import Calls, Verify
from grovelab.errors import CannotGrade

MARKER = "task(name, weight=1, general=False): the task that a hidden check grades"
_UNUSED_PLUGINS = "cacheprovider terminal faulthandler warnings junitxml pastebin doctest"


class Check:
    """One pytest item among the graders."""

    def __init__(self, item: pytest.Item, graders: Path) -> None:
        marker = item.get_closest_marker("task")
        if marker is None or not isinstance(item, pytest.Function):
            raise CannotGrade(f"{item.nodeid} needs @check(TASK) or @pytest.mark.task(TASK).")
        self.task: str = marker.args[0]
        self.id = item.name
        self.name = (item.obj.__doc__ or item.name).strip().split("\n")[0].rstrip(".")
        self.weight: float = marker.kwargs.get("weight", 1)
        self.general: bool = marker.kwargs.get("general", False)
        self.made_of: tuple[Calls, Verify | None] | None = getattr(item.obj, "made_of", None)
        """What `@check` was given. None for a plain pytest test."""
        self.place = f"{item.path}, line {(item.location[1] or 0) + 1}"
        self._function, self._graders, self._item = item.obj, graders, item
        self._parameters = item.callspec.params if hasattr(item, "callspec") else {}
        self._arguments = list(inspect.signature(item.obj).parameters)
        known = {"student", "rng", *_parametrized_names(item)}
        self.needs_pytest = bool(
            item.cls
            or not known.issuperset(self._arguments)
            or not known.issuperset(set(item.fixturenames) - {"request"})
            or any(mark.name not in ("task", "parametrize") for mark in item.iter_markers())
        )
        """Whether it has fixtures or marks that only pytest can see to."""

    def run(self, student: object, rng: np.random.Generator | None) -> BaseException | None:
        """What the test raised, if anything."""
        if self.needs_pytest:
            session = _Session(self._item.nodeid, student, rng)
            session.run(self._graders, str(self._item.path))
            return session.error
        values = {"student": student, "rng": rng, **self._parameters}
        try:
            self._function(**{name: values[name] for name in self._arguments})
        except (Exception, pytest.fail.Exception, pytest.skip.Exception) as error:
            return error
        return None


def collect(graders: Path, assignment: str) -> list[Check]:
    if not (graders / assignment).is_dir():
        raise CannotGrade(f"The graders cannot be loaded: {graders / assignment} is missing.")
    session = _Session()
    session.run(graders, str(graders / assignment), "--collect-only")
    return [Check(item, graders) for item in session.items]


def _parametrized_names(item: pytest.Item) -> Iterator[str]:
    """The arguments whose values go straight to the test, and not through a fixture."""
    for mark in item.iter_markers("parametrize"):
        if mark.args and not mark.kwargs.get("indirect"):
            names = mark.args[0]
            yield from re.findall(r"\w+", names) if isinstance(names, str) else names


class _Session:
    """A quiet pytest run in this process, which none of the user's settings or plugins reach."""

    def __init__(
        self, only: str = "", student: object = None, rng: np.random.Generator | None = None
    ) -> None:
        self._only, self._student, self._rng = only, student, rng
        self._problems: list[str] = []
        self._import_error: Exception | None = None
        self.items: list[pytest.Item] = []
        self.error: BaseException | None = None

    def run(self, graders: Path, *arguments: str) -> None:
        options = [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        options += ["--assert=plain", "--capture=no", "-c", os.devnull]
        options += [f"--rootdir={graders}", f"--confcutdir={graders}"]
        with pytest.MonkeyPatch.context() as patch:
            for name in [name for name in os.environ if name.startswith("PYTEST_")]:
                patch.delenv(name)
            patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            status = pytest.main([*arguments, *options], [self])
        if self._import_error:
            raise self._import_error  # pytest would repeat it for each file, among its own frames
        if self._problems or status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            problems = "\n".join(self._problems) or f"pytest ended with {status!r}."
            raise CannotGrade(f"The graders cannot be loaded.\n{problems}")

    @pytest.fixture
    def student(self) -> object:
        return self._student

    @pytest.fixture
    def rng(self) -> np.random.Generator | None:
        return self._rng

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", MARKER)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._problems.append(str(report.longrepr))

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[None]) -> None:
        if isinstance(node, pytest.Module) and call.excinfo:
            error: BaseException | None = call.excinfo.value
            if isinstance(error, pytest.Collector.CollectError):
                error = error.__cause__
            if isinstance(error, Exception):
                self._import_error = self._import_error or error

    def pytest_internalerror(self, excrepr: object) -> bool:
        self._problems.append(str(excrepr))
        return True

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self._only:
            items[:] = [item for item in items if item.nodeid == self._only]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.items = session.items

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, Any]:
        report = yield
        if report.skipped:  # an expected failure too
            self.error = pytest.skip.Exception()
        elif call.excinfo:
            self.error = self.error or call.excinfo.value
        return report
