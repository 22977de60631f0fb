"""The grader's end of a worker: start it, ask it things, and end it whatever the code does."""

import contextlib
import os
import signal
from collections.abc import Iterator
from functools import cache

from grovelab import frames, limits
from grovelab.results import Cause
from grovelab.sandbox import messages
from grovelab.sandbox.launch import Launcher, Process
from grovelab.sandbox.messages import TOKEN_BYTES, Request
from grovelab.sandbox.watchdog import Budget, Meter, Watchdog

_KILLED = -9


class Worker:
    def __init__(self, process: Process, watchdog: Watchdog) -> None:
        self._process, self._watchdog = process, watchdog
        self._meter = Meter(process.pid)

    def budget(self, is_brief: bool = False) -> Budget:
        return Budget(self._meter, self._process.scratch, is_brief)

    def ask(self, request: Request, count: int, budget: Budget) -> tuple[list[bytes], Cause | None]:
        """Up to `count` replies, and why the worker was stopped, if it was. It is then gone."""
        replies: list[bytes] = []
        with self._watchdog.watching(budget):
            cause = self._exchange(request, count, budget, replies)
        if budget.is_starved:
            raise RuntimeError(f"The machine is overloaded: a task took {limits.WALL_SECONDS:g} s.")
        cause = budget.exceeded or cause or budget.left_behind()
        if cause is not None:
            status = self._process.end()
            if cause is Cause.PROCESS_ENDED and status == _KILLED:
                # Confined code cannot send this signal. The kernel does when memory is short.
                raise RuntimeError("A worker was killed from outside. Is memory short?")
            if cause is Cause.PROCESS_ENDED and status == -signal.SIGSEGV:
                cause = Cause.SEGMENTATION_FAULT
        return replies, cause

    def _exchange(
        self, request: Request, count: int, budget: Budget, replies: list[bytes]
    ) -> Cause | None:
        token = os.urandom(TOKEN_BYTES)
        try:
            frames.send(self._process.requests, token, messages.encode(request))
            while len(replies) < count:
                room = limits.RESULT_BYTES + limits.MB - budget.reply_bytes
                frame = frames.receive(self._process.replies, room)
                budget.reply_bytes += len(frame)
                if not frame.startswith(token):
                    return Cause.GARBLED_REPLY
                if (reply := frame[TOKEN_BYTES:]) == messages.OUT_OF_MEMORY:
                    return Cause.OUT_OF_MEMORY
                replies.append(reply)
        except frames.FrameTooLong:
            return Cause.RESULT_TOO_LARGE
        except EOFError, OSError:
            return Cause.PROCESS_ENDED
        return None


class Sandbox:
    """Starts workers, one at a time."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._watchdog = launcher, Watchdog()
        self._is_occupied = False

    @contextlib.contextmanager
    def worker(self) -> Iterator[Worker]:
        """The only way to get a worker, so that none can outlive its one use."""
        assert not self._is_occupied, "a worker is still running"
        process = self._launcher.start()
        end = cache(process.end)  # a worker that is stopped has been ended already
        self._is_occupied = True
        try:
            frames.receive(process.replies)  # its greeting
            yield Worker(process._replace(end=end), self._watchdog)
        finally:
            self._is_occupied = False
            process.replies.close()
            with contextlib.suppress(OSError):
                process.requests.close()
            end()

    def close(self) -> None:
        self._watchdog.close()
        self._launcher.close()
