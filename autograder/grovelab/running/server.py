"""A judge process: collects one assignment's graders with pytest, then grades job after job."""

import contextlib
import gc
import os
import sys
from pathlib import Path
from typing import IO

import msgspec

from grovelab import frames
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from grovelab.running.jobs import Job, Setup

_UNUSED_PLUGINS = "cacheprovider terminal faulthandler logging warnings junitxml pastebin doctest"


def main(jobs: IO[bytes], replies: IO[bytes]) -> None:
    setup = msgspec.msgpack.decode(frames.receive(jobs), type=Setup)
    course = Course(Path(setup.root))
    # Before anything imports the kit, so that it is the course's own copy.
    sys.path[:0] = course.import_paths
    from grovelab.sandbox.launch import start_launcher

    launcher = start_launcher(course.kit, setup.confined)  # warms up while pytest is imported
    import pytest

    from grovelab.grading.judge import judge
    from grovelab.grading.marking import Marker
    from grovelab.grading.suite import Fixtures
    from grovelab.sandbox.worker import Sandbox

    fixtures, sandbox = Fixtures(), Sandbox(launcher)

    class Server:
        def __init__(self) -> None:
            self.problems: list[str] = []

        def pytest_collectreport(self, report: pytest.CollectReport) -> None:
            if report.failed:
                self.problems.append(str(report.longrepr))

        def pytest_internalerror(self, excrepr: object) -> bool:
            self.problems.append(str(excrepr))
            return True

        @pytest.hookimpl(tryfirst=True)
        def pytest_runtestloop(self, session: pytest.Session) -> bool:
            if self.problems:
                return True
            marker = Marker(course, setup.assignment, session.items, fixtures, sandbox)
            frames.send(replies, b"")
            gc.freeze()
            with contextlib.suppress(EOFError, BrokenPipeError):
                while True:
                    job = msgspec.msgpack.decode(frames.receive(jobs), type=Job)
                    frames.send(replies, msgspec.msgpack.encode(judge(marker, setup, job)))
            sandbox.close()
            os._exit(0)

    server = Server()
    with contextlib.closing(sandbox):
        launcher.wait_until_ready()
        options = [f"-pno:{name}" for name in _UNUSED_PLUGINS.split()]
        options += ["--assert=plain", "--capture=no", "-c", os.devnull]
        options += [f"--rootdir={course.graders}", f"--confcutdir={course.graders}"]
        pytest.main([str(course.graders / setup.assignment), *options], [fixtures, server])
        problem = "\n".join(server.problems) or f"{course.graders / setup.assignment} is missing."
        frames.send(replies, f"?The graders cannot be loaded.\n{problem}".encode())


if __name__ == "__main__":
    pipes = frames.take_standard_streams()
    with contextlib.suppress(EOFError, BrokenPipeError):
        try:
            main(*pipes)
        except GrovelabError as error:
            frames.send(pipes[1], f"!{error}".encode())
