"""Grades many jobs at once on judge processes, through any `concurrent.futures.Executor`."""

import contextlib
import itertools
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from grovelab import frames
from grovelab.errors import GrovelabError, Unreadable
from grovelab.results import Result
from grovelab.running.jobs import Graded, Job, Setup
from grovelab.sandbox.launch import ONE_THREAD
from grovelab.submission.files import gather
from grovelab.text import one_line

Key = TypeVar("Key")


class JudgeProcess:
    def __init__(self, setup: Setup) -> None:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "grovelab.running.server"],
            env=environment | ONE_THREAD | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # It ends when our pipe closes, however we end; Ctrl-C need not reach it.
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._jobs, self._replies = self._process.stdin, self._process.stdout
        self._setup: Setup | None = setup

    def grade(self, job: Job) -> Graded:
        if self._setup:
            frames.send(self._jobs, msgspec.msgpack.encode(self._setup))
            problem = frames.receive(self._replies).decode()
            if problem:
                raise (GrovelabError if problem[0] == "!" else OSError)(problem[1:])
            self._setup = None
        frames.send(self._jobs, msgspec.msgpack.encode(job))
        return msgspec.msgpack.decode(frames.receive(self._replies), type=Graded)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._jobs.close()
        self._replies.close()
        self._process.wait()


class Judges:
    """This machine's judge processes for one batch. Safe to call from several threads."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._idle: list[JudgeProcess] = []

    def grade(self, job: Job) -> Graded:
        try:
            judge = self._idle.pop()
        except IndexError:
            judge = JudgeProcess(self._setup)
        try:
            graded = judge.grade(job)
        except (EOFError, OSError) as error:
            judge.close()
            return failed(self._setup, job, str(error) or "The grading process died.")
        except BaseException:
            judge.close()
            raise
        self._idle.append(judge)
        return graded

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


class Pool(NamedTuple):
    executor: Executor
    grade: Callable[[Job], Graded]
    size: int

    def run(self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Graded]]:
        """Results as they come. Only a few jobs are read ahead, so memory does not grow."""
        jobs = iter(jobs)
        running: dict[Future[Graded], Key] = {}
        while True:
            for key, job in itertools.islice(jobs, 2 * self.size - len(running)):
                running[self.executor.submit(self.grade, job)] = key
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


@contextlib.contextmanager
def local_pool(setup: Setup, size: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(size)
    with contextlib.closing(Judges(setup)) as judges:
        try:
            yield Pool(executor, judges.grade, size)
        finally:
            executor.shutdown(cancel_futures=True)


def job_for(path: Path, seed: int) -> Job:
    name = one_line(str(path), 4096)
    try:
        return Job(name, seed, gather(path))
    except Unreadable as cause:
        return Job(name, seed, {}, str(cause))


def failed(setup: Setup, job: Job, error: str) -> Graded:
    from grovelab.grading.judge import finish  # loads NumPy, which is otherwise not needed here

    return finish(setup, Result.grader_error(job.path, setup.max_score, error), None)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
