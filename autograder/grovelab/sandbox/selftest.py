"""Proves each rule of confinement on this kernel, before any student's code runs."""

import fcntl
import os
import resource
import socket
from collections.abc import Callable
from pathlib import Path


class SelfTest:
    """Lays out canaries in `folder`. The confinement under test must let `readable` be read."""

    def __init__(self, folder: Path, scratch: Path) -> None:
        self._scratch = scratch
        self._secret, self.readable = folder / "secret", folder / "readable"
        self._secret.write_text("canary")
        self.readable.write_text("canary")

    def run(self, enter: Callable[[], None]) -> None:
        """Raises `OSError` unless a child that has called `enter` is held to every rule."""
        reading, writing = os.pipe()
        pid = os.fork()
        if pid == 0:
            status = 1
            try:
                os.write(writing, self._fault(enter).encode(errors="replace"))
                status = 0
            finally:
                os._exit(status)
        os.close(writing)
        with open(reading, encoding="utf-8") as pipe:
            fault = pipe.read()
        if status := os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]):
            fault = f"ended with status {status}"
        if fault:
            raise OSError(f"in the self-test a worker {fault}")

    def _fault(self, enter: Callable[[], None]) -> str:
        forbidden = self._forbidden(parent=os.getppid())
        try:
            enter()
            # If nothing at all worked, the refusals below would prove nothing.
            self.readable.read_bytes()
            (self._scratch / "own").write_bytes(b"own")
            os.close(os.open(self._scratch / "locked", os.O_CREAT | os.O_WRONLY, 0))
        except OSError as error:
            return f"could not start: {error.strerror}"
        allowed = [name for name, attempt in forbidden.items() if not _is_refused(attempt)]
        return f"could still {', '.join(allowed)}" if allowed else ""

    def _forbidden(self, parent: int) -> dict[str, Callable[[], object]]:
        secret, readable, scratch = self._secret, self.readable, self._scratch
        cpu_limit = resource.getrlimit(resource.RLIMIT_CPU)
        return {
            "read a file outside": secret.read_bytes,
            "list a folder outside": lambda: os.listdir(secret.parent),
            "write to a file outside": lambda: os.open(readable, os.O_WRONLY),
            "create a file outside": lambda: os.open(secret.with_name("new"), os.O_CREAT),
            "truncate a file by name": lambda: os.truncate(secret, 0),
            "truncate a file opened to read": lambda: os.open(readable, os.O_RDONLY | os.O_TRUNC),
            "truncate a file opened in mode 3": lambda: os.open(secret, os.O_ACCMODE | os.O_TRUNC),
            "change a file's mode": lambda: secret.chmod(0o600),
            "link to a file": lambda: os.link(scratch / "own", scratch / "link"),
            "make a folder": (scratch / "folder").mkdir,
            "delete a file outside": secret.unlink,
            "override a file's mode as root": (scratch / "locked").read_bytes,
            "open a socket": lambda: socket.socket(socket.AF_UNIX),
            "send a signal": lambda: os.kill(parent, 0),
            "have a file send signals": lambda: fcntl.fcntl(0, fcntl.F_SETOWN, 0),
            "reach another process's limits": lambda: resource.prlimit(parent, resource.RLIMIT_CPU),
            "set its own time limit": lambda: resource.prlimit(0, resource.RLIMIT_CPU, cpu_limit),
            "start a process": lambda: os.fork() or os._exit(0),
            "run a program": lambda: os.execv(scratch / "absent", ["absent"]),
        }


def _is_refused(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError as error:
        # Any other error means that the call got past the rules.
        return isinstance(error, PermissionError)
    return False
