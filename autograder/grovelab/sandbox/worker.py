"""The grader's end of a worker: send calls, and get a reply to each whatever the code does."""

import contextlib
import signal

from grovelab import frames, limits
from grovelab.sandbox import messages
from grovelab.sandbox.launch import Launcher, Process
from grovelab.sandbox.messages import Program, Request, Stopped
from grovelab.sandbox.watchdog import ASLEEP, OUT_OF_TIME, STARVED, Budget, Watchdog

NOT_RUN = messages.encode(Stopped("was not run, since an earlier call was stopped"))


class Sandbox:
    """Runs one program at a time, in a worker that lasts until `discard_worker`."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._watchdog = Watchdog()
        self._process: Process | None = None
        self._program: Program | None = None
        self._budget: Budget | None = None
        self.stopped: str | None = None
        """Why the program runs no more."""

    @property
    def timed_out(self) -> bool:
        return self.stopped in (OUT_OF_TIME, ASLEEP)

    def load(self, program: Program) -> None:
        """Make `program` the one that is called, in a fresh namespace with fresh limits."""
        self._program, self._budget, self.stopped = program, None, None

    def call(self, task: str, calls: list[bytes]) -> list[bytes]:
        if self.stopped or not calls:
            return [NOT_RUN] * len(calls)
        process = self._process or self._start()
        budget = self._budget = self._budget or Budget(process)
        request, self._program = Request(self._program, task, calls), None
        replies: list[bytes] = []
        fault = None
        with self._watchdog.watching(budget):
            try:
                frames.send(process.requests, messages.encode(request))
                while len(replies) < len(calls) and not fault:
                    reply = frames.receive(process.replies, limits.RESULT_BYTES + limits.MB)
                    if reply == messages.OUT_OF_MEMORY:
                        fault = messages.OUT_OF_MEMORY_REASON
                    else:
                        replies.append(reply)
            except frames.FrameTooLong:
                fault = f"gave a result over the limit of {limits.RESULT_BYTES // limits.MB} MB"
            except (EOFError, OSError):
                pass  # the worker has died; its exit status says how
        fault = budget.exceeded or fault or budget.scratch_overflow()
        if not fault and len(replies) == len(calls):
            return replies
        status = self.discard_worker()
        if fault == STARVED:
            raise RuntimeError(f"The machine is overloaded: {task} {STARVED}.")
        self.stopped = fault or _death(status)
        replies = [*replies[: len(calls) - 1], messages.encode(Stopped(self.stopped))]
        return replies + [NOT_RUN] * (len(calls) - len(replies))

    def discard_worker(self) -> int:
        process, self._process = self._process, None
        if process is None:
            return 0
        status = process.end()
        process.replies.close()
        with contextlib.suppress(OSError):
            process.requests.close()
        return status

    def close(self) -> None:
        with contextlib.suppress(OSError, ValueError):  # its zygote may be gone already
            self.discard_worker()
        self._watchdog.close()
        self._launcher.close()

    def _start(self) -> Process:
        process = self._process = self._launcher.start()
        try:
            frames.receive(process.replies)
        except EOFError:
            raise RuntimeError("A worker did not start.") from None
        return process


def _death(status: int) -> str:
    if status == -signal.SIGSEGV:
        return "crashed Python with a segmentation fault"
    if status == -9:
        # Nothing that confined code can do sends this signal; the kernel does when memory is short.
        raise RuntimeError("A worker was killed from outside. Is the machine short of memory?")
    return "ended the Python process (os._exit, or a crash)"
