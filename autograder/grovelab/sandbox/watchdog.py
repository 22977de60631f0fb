"""Watches a worker from outside, where no handler in the student's code can reach."""

import contextlib
import os
import threading
from collections.abc import Iterator

import psutil

from grovelab import limits
from grovelab.sandbox.launch import Process, kill_tree
from grovelab.sandbox.messages import OUT_OF_MEMORY_REASON

_TICK = 0.05
OUT_OF_TIME = (
    f"ran past the limit of {limits.CPU_SECONDS:g} s of processor time "
    "(an endless loop, or too slow a method?)"
)
ASLEEP = f"waited past the limit of {limits.SLEEP_SECONDS:g} s (a sleep, or an input?)"
STARVED = f"got too little of the processor to finish in {limits.WALL_SECONDS:g} s"


class Budget:
    """What one task has used of one worker."""

    def __init__(self, process: Process) -> None:
        self.pid, self._scratch = process.pid, process.scratch
        self._process = psutil.Process(process.pid)
        self._first_cpu = self._last_cpu = self._cpu()
        self._ticks = self._asleep = 0
        self.exceeded: str | None = None

    def tick(self) -> str | None:
        cpu = self._cpu()
        self._ticks += 1
        waiting = self._process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        self._asleep += waiting and cpu == self._last_cpu
        self._last_cpu = cpu
        if cpu - self._first_cpu > limits.CPU_SECONDS:
            return OUT_OF_TIME
        if self._asleep * _TICK > limits.SLEEP_SECONDS:
            return ASLEEP
        if self._process.num_threads() > limits.THREADS:
            return f"started more threads than the limit of {limits.THREADS}"
        # For systems that cannot limit the address space; the kernel's limit comes first.
        if self._process.memory_info().rss > 2 * limits.MEMORY_BYTES:
            return OUT_OF_MEMORY_REASON
        return STARVED if self._ticks * _TICK > limits.WALL_SECONDS else self.scratch_overflow()

    def scratch_overflow(self) -> str | None:
        sizes = []
        for name in os.listdir(self._scratch)[: limits.SCRATCH_FILES + 1]:
            with contextlib.suppress(FileNotFoundError):
                sizes.append(os.lstat(os.path.join(self._scratch, name)).st_size)
        if len(sizes) > limits.SCRATCH_FILES or sum(sizes) > limits.SCRATCH_BYTES:
            return (
                f"wrote more than the limit of {limits.SCRATCH_BYTES // limits.MB} MB "
                f"in {limits.SCRATCH_FILES} files of scratch space"
            )
        return None

    def _cpu(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system


class Watchdog:
    def __init__(self) -> None:
        self._budget: Budget | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._patrol, daemon=True).start()

    @contextlib.contextmanager
    def watching(self, budget: Budget) -> Iterator[None]:
        """Within this, a worker past a limit is killed, and `budget.exceeded` says why."""
        self._budget = budget
        try:
            yield
        finally:
            with self._lock:
                self._budget = None

    def close(self) -> None:
        self._closed.set()

    def _patrol(self) -> None:
        while not self._closed.wait(_TICK):
            with self._lock, contextlib.suppress(psutil.NoSuchProcess):
                budget = self._budget
                if budget and not budget.exceeded and (exceeded := budget.tick()):
                    budget.exceeded = exceeded
                    kill_tree(budget.pid)
