"""The two ways to start a worker: a confined fork, or a portable, unconfined process."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

import psutil

from grovelab.errors import NoConfinement

_PASSED_ON = ("HOME", "PATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "APPDATA", "TMPDIR", "TEMP")
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Process(NamedTuple):
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: str
    end: Callable[[], int]
    """Kills the process if it still runs, clears up after it, and gives its exit status."""


class Confined:
    def __init__(self, kit: Path) -> None:
        if sys.platform != "linux":
            raise NoConfinement("confinement needs Linux")
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._zygote = subprocess.Popen(
                [sys.executable, "-P", "-m", "grovelab.sandbox.zygote", str(theirs.fileno())],
                env=_environment(kit),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Outlives a kill of our process group just long enough to clear up.
                start_new_session=True,
            )
        self._scratch = ""

    def wait_until_ready(self) -> None:
        if not self._scratch:
            answer = os.fsdecode(self._control.recv(4096)) or "!its helper process did not start"
            if answer.startswith("!"):
                raise NoConfinement(answer[1:])
            self._scratch = answer

    def start(self) -> Process:
        self.wait_until_ready()
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        socket.send_fds(self._control, [b"+"], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        pid = int(self._control.recv(32))
        pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        return Process(pid, *pipes, self._scratch, self._end_worker)

    def _end_worker(self) -> int:
        self._control.send(b"-")
        return int(self._control.recv(32))

    def close(self) -> None:
        self._control.close()
        self._zygote.wait()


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

        def end() -> int:
            kill_tree(worker.pid)
            status = worker.wait()
            scratch.cleanup()
            return status

        return Process(worker.pid, worker.stdin, worker.stdout, scratch.name, end)

    def close(self) -> None:
        """Each worker has cleared up after itself."""


Launcher = Confined | Unconfined


def start_launcher(kit: Path, confined: bool) -> Launcher:
    return Confined(kit) if confined else Unconfined(kit)


def kill_tree(pid: int) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def _environment(kit: Path) -> dict[str, str]:
    """Built from nothing, since the instructor's may hold tokens."""
    kept = {k: v for k, v in os.environ.items() if k in _PASSED_ON or k.startswith("OPENBLAS_")}
    inherited = filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    path = os.pathsep.join([str(kit.parent), *inherited])
    return kept | ONE_THREAD | {"PYTHONPATH": path, "PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1"}
