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
import time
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
    state = os.waitid(os.P_PID, pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
    was_running = state is not None and state.si_code == os.CLD_STOPPED
    # The kernel enforces the limit on processor time with SIGKILL too.
    ran_out_of_time = _limited_cpu_seconds(pid) >= LIFETIME_CPU_SECONDS
    os.kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    if was_running:
        return 0
    return -signal.SIGXCPU if ran_out_of_time else status


def _limited_cpu_seconds(pid: int) -> float:
    """The clock that RLIMIT_CPU goes by. On a busy machine `getrusage` drifts well away from it."""
    return time.clock_gettime(~pid << 3)  # Linux's number for a process's CPUCLOCK_PROF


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
