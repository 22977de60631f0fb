"""The two ways to start a worker: a confined fork, or a portable, unconfined process."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from grovelab import frames
from grovelab.errors import NoConfinement
from grovelab.sandbox import control

_PASSED_ON = ("HOME", "PATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "APPDATA", "TMPDIR", "TEMP")
ONE_THREAD = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # Even for one thread MKL would start OpenMP, which aborts when confined.
    "MKL_THREADING_LAYER": "SEQUENTIAL",
}


class Process(NamedTuple):
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: str
    end: Callable[[], int]
    """Kills the process if it still runs, clears up after it, and gives its exit status.

    A confined worker's is 0 if it still ran, and -SIGKILL only if another process killed it.
    """


class Confined:
    """Once its zygote has died, `start` and a worker's `end` raise `OSError`."""

    def __init__(self, kit: Path) -> None:
        if sys.platform != "linux":
            raise NoConfinement("confinement needs Linux")
        # The zygote removes this too, so that it goes whichever of the two is killed.
        self._folder = tempfile.mkdtemp(prefix="grovelab-")
        self._scratch = os.path.join(self._folder, "scratch")
        os.mkdir(self._scratch)
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            arguments = [str(theirs.fileno()), self._folder, self._scratch]
            self._zygote = subprocess.Popen(
                [sys.executable, "-P", "-m", "grovelab.sandbox.zygote", *arguments],
                env=_environment(kit),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Outlives a kill of our process group just long enough to clear up.
                start_new_session=True,
            )
        self._first_report: control.Report | None = None

    def wait_until_ready(self) -> None:
        try:
            self._first_report = self._first_report or control.receive(self._channel)
        except ConnectionError:
            if self._zygote.wait() in (-signal.SIGKILL, -signal.SIGTERM):
                raise  # an accident, which says nothing about this machine
            raise NoConfinement("its helper process did not start") from None
        if isinstance(self._first_report, control.CannotConfine):
            raise NoConfinement(self._first_report.cause)

    def start(self) -> Process:
        self.wait_until_ready()
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            socket.send_fds(self._channel, [b"start"], [their_requests, their_replies])
            started = control.receive(self._channel)
        except BaseException:
            os.close(requests)
            os.close(replies)
            raise
        finally:
            os.close(their_requests)
            os.close(their_replies)
        assert isinstance(started, control.Started)
        pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        return Process(started.pid, *pipes, self._scratch, self._end_worker)

    def _end_worker(self) -> int:
        self._channel.send(b"end")
        ended = control.receive(self._channel)
        assert isinstance(ended, control.Ended)
        return ended.status

    def close(self) -> None:
        self._channel.close()
        self._zygote.wait()
        shutil.rmtree(self._folder, ignore_errors=True)


class Unconfined:
    def __init__(self, kit: Path) -> None:
        self._kit = kit

    def wait_until_ready(self) -> None:
        """There is nothing to prepare."""

    def start(self) -> Process:
        scratch = tempfile.TemporaryDirectory(prefix="grovelab-", ignore_cleanup_errors=True)
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "grovelab.sandbox.plain"],
            env=_environment(self._kit) | {"TMPDIR": scratch.name},
            cwd=scratch.name,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert worker.stdin and worker.stdout
        try:
            # Not `worker.pid`: a Windows venv's python.exe only starts the real one, and waits.
            pid = int(frames.receive(worker.stdout))
        except EOFError:
            worker.communicate()
            scratch.cleanup()
            raise OSError("A worker did not start.") from None

        def end() -> int:
            if worker.poll() is None:
                kill_tree(pid)
            status = worker.wait()
            scratch.cleanup()
            return status

        return Process(pid, worker.stdin, worker.stdout, scratch.name, end)

    def close(self) -> None:
        """Each worker has cleared up after itself."""


Launcher = Confined | Unconfined


def start_launcher(kit: Path, confined: bool) -> Launcher:
    return Confined(kit) if confined else Unconfined(kit)


def kill_tree(pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            # Windows denies access to a process that is already on its way out.
            with contextlib.suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                process.kill()


def _environment(kit: Path) -> dict[str, str]:
    """Built from nothing, since the instructor's may hold tokens."""
    kept = {k: v for k, v in os.environ.items() if k in _PASSED_ON or k.startswith("OPENBLAS_")}
    inherited = filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    path = os.pathsep.join([str(kit.parent), *inherited])
    return kept | ONE_THREAD | {"PYTHONPATH": path, "PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1"}
