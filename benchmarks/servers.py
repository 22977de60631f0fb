"""Jupyter servers on loopback, each as a new user with no settings would start it."""

import contextlib
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

_PATIENCE_SECONDS = 120


class Server(NamedTuple):
    url: str
    """It ends with the server's base, and a slash."""
    token: str

    def link(self, path: str) -> str:
        return f"{self.url}{path}?token={self.token}"


@contextlib.contextmanager
def serving(
    folder: Path, program: str, *arguments: str, port: int = 0, env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """Jupyter's options are added to the end of the command."""
    command = [str(Path(sys.executable).with_name(program)), *arguments]
    command += ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    with tempfile.TemporaryDirectory() as home, Path(home, "log").open("w") as log:
        environment = {
            "HOME": home,
            "PATH": os.environ["PATH"],
            "JUPYTER_RUNTIME_DIR": home,
            "JUPYTER_TOKEN": secrets.token_hex(16),
            **(env or {}),
        }
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        ) as process:
            try:
                deadline = time.monotonic() + _PATIENCE_SECONDS
                about = Path(home, f"jpserver-{process.pid}.json")
                while "Control-C" not in (said := Path(log.name).read_text()) or _is_closed(about):
                    if process.poll() is not None or time.monotonic() > deadline:
                        raise RuntimeError(f"{command} did not start:\n{said}")
                    time.sleep(0.05)
                described = json.loads(about.read_bytes())
                yield Server(described["url"], described["token"])
            finally:
                process.terminate()


def _is_closed(about: Path) -> bool:
    """Jupyter says that it is running a moment before it listens."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", json.loads(about.read_bytes())["port"])) != 0
