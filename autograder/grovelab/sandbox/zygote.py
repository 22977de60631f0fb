"""A clean process that forks confined workers, one at a time.

It has NumPy loaded, so a worker starts in milliseconds, and it has never held a solution, a
seed or a student's code, so neither does a worker's memory.
"""

import contextlib
import gc
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from grovelab import frames
from grovelab.sandbox import runtime
from grovelab.sandbox.resources import limit_this_process


def main(control: socket.socket, folder: Path) -> None:
    scratch = folder / "scratch"
    scratch.mkdir()
    os.chdir(scratch)
    tempfile.tempdir = str(scratch)
    runtime.warm_up()
    try:
        from grovelab.sandbox.confine import Confinement

        enter = Confinement(scratch).enter
        _self_test(enter, folder / "canary")
    except Exception as error:
        control.send(f"!{error}".encode())
        return
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    gc.freeze()  # or a child's collector would copy every page
    control.send(bytes(scratch))
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        pid = os.fork()
        if pid == 0:
            control.close()
            _work(enter, mapped, *pipes)
        try:
            for pipe in pipes:
                os.close(pipe)
            control.send(str(pid).encode())
            control.recv(1)  # the word to stop, or the end of the process that asked
        finally:
            os.kill(pid, signal.SIGKILL)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        for name in os.listdir(scratch):
            os.unlink(name)
        control.send(str(status).encode())


def _work(enter: Callable[[], None], mapped: int, requests: int, replies: int) -> NoReturn:
    try:
        os.dup2(1, 2)  # both are the null device from here on
        limit_this_process(mapped)
        enter()
        pipes = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
        frames.send(pipes[1], b"")
        runtime.serve(*pipes)
    finally:
        os._exit(1)


def _self_test(enter: Callable[[], None], canary: Path) -> None:
    canary.write_text("canary")
    parent = os.getpid()
    forbidden: dict[str, Callable[[], object]] = {
        "read a file outside": canary.read_text,
        "write a file outside": lambda: canary.write_text(""),
        "change a file's mode": lambda: canary.chmod(0o600),
        "open a socket": socket.socket,
        "signal its parent": lambda: os.kill(parent, 0),
        "start a process": lambda: os.fork() or os._exit(0),
    }
    pid = os.fork()
    if pid == 0:
        status = 255
        try:
            enter()
            status = 0
            for number, attempt in enumerate(forbidden.values(), 1):
                with contextlib.suppress(PermissionError):
                    attempt()
                    status = number
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if 0 < status <= len(forbidden):
        raise OSError(f"in its self-test a worker could still {list(forbidden)[status - 1]}")
    if status:
        raise OSError("a worker could not enter Landlock and seccomp")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory(prefix="grovelab-") as name,
        contextlib.suppress(ConnectionError),
    ):
        main(socket.socket(fileno=int(sys.argv[1])), Path(name))
    os._exit(0)
