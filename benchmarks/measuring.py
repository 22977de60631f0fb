"""Wall time, processor time and memory of a whole command, its child processes included."""

import contextlib
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

# As on a user's machine, where Python keeps its compiled files.
_ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float


def timed(folder: Path, program: str, *arguments: object, watch_memory: bool = False) -> Cost:
    command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    peak, cpu, start = 0, _children_cpu(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, cwd=folder, env=_ENVIRONMENT, stdout=log, stderr=log)
        while watch_memory and process.poll() is None:
            peak = max(peak, _resident_bytes(process.pid))
            time.sleep(0.2)
        if process.wait():
            log.seek(0)
            raise SystemExit(f"{command} failed:\n{log.read()[-4000:]}")
    return Cost(time.perf_counter() - start, _children_cpu() - cpu, peak / 2**20)


def median_wall(folder: Path, program: str, *arguments: object) -> float:
    return sorted(timed(folder, program, *arguments).wall for _ in range(5))[2]


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _resident_bytes(pid: int) -> int:
    """Summed over the process tree, so shared pages count several times."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in [root := psutil.Process(pid), *root.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total
