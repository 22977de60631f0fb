"""Grades many jobs at once on judge processes, through any `concurrent.futures.Executor`."""

import contextlib
import itertools
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

import msgspec

from grovelab import frames
from grovelab.errors import CannotGrade, GrovelabError
from grovelab.grading.jobs import Job, Setup
from grovelab.running.protocol import Graded, Refusal
from grovelab.sandbox.launch import ONE_THREAD
lazy from grovelab.autograded.notebook import ungraded_notebook  # loads NumPy, which is slow

_decode_reply = msgspec.msgpack.Decoder(Graded | Refusal).decode


class _JudgeProcess:
    def __init__(self, setup: Setup) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "grovelab.running.judge"],
            env=os.environ | ONE_THREAD,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # It ends when our pipe closes, however we end, so Ctrl-C need not reach it.
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._unsent: list[Setup] = [setup]

    def grade(self, job: Job) -> Graded:
        messages, self._unsent = [*self._unsent, job], []
        # A judge that refuses does not wait for the job, but its reply can still be read.
        with contextlib.suppress(BrokenPipeError):
            for message in messages:
                frames.send(self._requests, msgspec.msgpack.encode(message))
        reply: Graded | Refusal = _decode_reply(frames.receive(self._replies))
        if isinstance(reply, Refusal):
            raise (CannotGrade if reply.is_the_graders_fault else GrovelabError)(reply.message)
        return reply

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._requests.close()
        self._replies.close()
        self._process.wait()


class Judges:
    """This machine's judge processes for one batch. Safe to call from several threads."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._idle: list[_JudgeProcess] = []

    def grade(self, job: Job) -> Graded:
        """A fault may be one judge's alone, as when it is killed, so a new one tries again."""
        try:
            judge = self._idle.pop()
        except IndexError:
            judge = _JudgeProcess(self._setup)
        with contextlib.suppress(CannotGrade):
            graded = self._grade_on(judge, job)
            if graded.result.status != "grader_error":
                return graded
        return self._grade_on(_JudgeProcess(self._setup), job)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _grade_on(self, judge: _JudgeProcess, job: Job) -> Graded:
        """The judge is kept for the next job only if all went well."""
        with contextlib.ExitStack() as cleanup:
            cleanup.callback(judge.close)
            try:
                graded = judge.grade(job)
            except EOFError, OSError:
                return failed(self._setup, job, "The grading process died.")
            if graded.result.status != "grader_error":
                cleanup.pop_all()
                self._idle.append(judge)
            return graded


class Pool(NamedTuple):
    executor: Executor
    grade: Callable[[Job], Graded]
    size: int

    def run[Key](self, jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Graded]]:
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


def failed(setup: Setup, job: Job, error: str) -> Graded:
    """A grader error for a job that no judge answered."""
    result = setup.results_for(job).grader_error(error)
    if not setup.wants_notebooks:
        return Graded(result)
    return Graded(result, *ungraded_notebook(setup.released, result))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
