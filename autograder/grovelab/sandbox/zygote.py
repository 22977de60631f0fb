"""A clean process that forks confined workers, one at a time.

It has NumPy loaded, so a worker starts in milliseconds, and it has never held a solution, a
seed or a student's code, so neither does a worker's memory.
"""

import contextlib
import gc
import os
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from grovelab import frames
from grovelab.sandbox import control, runtime
from grovelab.sandbox.resources import LIFETIME_CPU_SECONDS, limit_this_process
from grovelab.sandbox.selftest import SelfTest


def main(channel: socket.socket, folder: Path, scratch: Path) -> None:
    os.chdir(scratch)
    tempfile.tempdir = str(scratch)
    runtime.warm_up()
    try:
        enter = _proven_confinement(folder, scratch)
    except Exception as error:
        control.send(channel, control.CannotConfine(str(error)))
        return
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    gc.freeze()  # or a child's collector would copy every page
    _empty(scratch)
    control.send(channel, control.Ready())
    while pipes := socket.recv_fds(channel, 16, 2)[1]:
        pid = os.fork()
        if pid == 0:
            _work(enter, mapped, *pipes)
        try:
            for pipe in pipes:
                os.close(pipe)
            control.send(channel, control.Started(pid))
            channel.recv(16)  # the word to stop, or the end of the process that asked
        finally:
            status = _end(pid)
        _empty(scratch)
        control.send(channel, control.Ended(status))


def _proven_confinement(folder: Path, scratch: Path) -> Callable[[], None]:
    # Imported here because it fails on a system that has no libseccomp.
    from grovelab.sandbox.confine import Confinement, library_paths

    test = SelfTest(folder, scratch)
    confinement = Confinement(scratch, [*library_paths(), test.readable])
    test.run(confinement.enter)
    return confinement.enter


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


def _end(pid: int) -> int:
    """A worker's exit status, which is -SIGKILL only if it was killed from outside."""
    # Pausing it first tells one that is dying from one that has only closed its pipes.
    os.kill(pid, signal.SIGSTOP)
    _, status, usage = os.wait4(pid, os.WUNTRACED)
    if os.WIFSTOPPED(status):
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        return 0
    # The kernel enforces this limit with SIGKILL too, by a rougher count than it reports here.
    if usage.ru_utime + usage.ru_stime > 0.8 * LIFETIME_CPU_SECONDS:
        return -signal.SIGXCPU
    return os.waitstatus_to_exitcode(status)


def _empty(scratch: Path) -> None:
    for name in os.listdir(scratch):
        os.unlink(scratch / name)


if __name__ == "__main__":
    descriptor, folder, scratch = sys.argv[1:]
    try:
        with contextlib.suppress(ConnectionError):
            main(socket.socket(fileno=int(descriptor)), Path(folder), Path(scratch))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)
