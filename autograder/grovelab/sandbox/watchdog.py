"""Watches a worker from outside, where no handler in the student's code can reach."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from functools import cached_property

import psutil

from grovelab import limits
from grovelab.results import Cause
from grovelab.sandbox import pace
from grovelab.sandbox.launch import kill_tree

_TICK = 0.025
_CLOCK_RESOLUTION = 0.01


class Meter:
    """A worker's process, as seen from outside."""

    def __init__(self, pid: int) -> None:
        self.process = psutil.Process(pid)
        self._read_at = self._cpu = 0.0

    def cpu(self) -> float:
        """Its processor time. Most statements take less time than reading that does."""
        if time.monotonic() - self._read_at > _CLOCK_RESOLUTION:
            times = self.process.cpu_times()
            self._read_at, self._cpu = time.monotonic(), times.user + times.system
        return self._cpu


class Budget:
    """The limits on one task's calls, or on one statement, and what has been used of them."""

    def __init__(self, meter: Meter, scratch: str, is_brief: bool = False) -> None:
        self.process, self._cpu = meter.process, meter.cpu
        self._scratch, self.is_brief = scratch, is_brief
        self._first_cpu = self._last_cpu = self._cpu()
        self._ticks = self._ticks_asleep = 0
        # A brief statement may leave no thread running, since it would slow the tasks down.
        self._threads_left = self.process.num_threads() if is_brief else None
        self.reply_bytes = 0
        self.exceeded: Cause | None = None
        self.is_starved = False
        """Whether the machine gave the worker too little of the processor to finish."""

    def seconds(self) -> float:
        """Processor time and sleep so far."""
        with contextlib.suppress(psutil.NoSuchProcess):
            self._last_cpu = self._cpu()
        return self._last_cpu - self._first_cpu + self._ticks_asleep * _TICK

    def tick(self) -> None:
        self._ticks += 1
        interval = 1 if self.is_brief else 2  # looking costs time, and a task's limits are long
        if self._ticks % interval:
            return
        cpu = self._cpu()
        if cpu == self._last_cpu and not self._is_waiting_for_the_machine():
            self._ticks_asleep += interval
        self._last_cpu = cpu
        self.is_starved = self._ticks * _TICK > limits.WALL_SECONDS
        sleep_limit = limits.STATEMENT_SECONDS if self.is_brief else limits.SLEEP_SECONDS
        if self._is_out_of_time(cpu - self._first_cpu):
            self.exceeded = Cause.OUT_OF_TIME
        elif self._ticks_asleep * _TICK > sleep_limit:
            self.exceeded = Cause.ASLEEP
        elif self.process.num_threads() > limits.THREADS:
            self.exceeded = Cause.TOO_MANY_THREADS
        # For systems that cannot limit the address space. Elsewhere the kernel's limit is first.
        elif self.process.memory_info().rss > 2 * limits.MEMORY_BYTES:
            self.exceeded = Cause.OUT_OF_MEMORY
        elif self._has_too_many_files():
            self.exceeded = Cause.TOO_MANY_FILES

    def left_behind(self) -> Cause | None:
        """The limit, if any, that finished code has broken by what it left in the worker."""
        with contextlib.suppress(psutil.NoSuchProcess):
            if self._threads_left and self.process.num_threads() > self._threads_left:
                return Cause.TOO_MANY_THREADS
        return Cause.TOO_MANY_FILES if self._has_too_many_files() else None

    def _is_out_of_time(self, seconds: float) -> bool:
        if self.is_brief:
            return seconds > limits.STATEMENT_SECONDS
        share = seconds / limits.CPU_SECONDS
        return share > pace.FASTEST and share > self._slowness

    @cached_property
    def _slowness(self) -> float:
        """Measured only when it matters, and so under the same load as the student's code."""
        return pace.slowness()

    def _is_waiting_for_the_machine(self) -> bool:
        """Any of its threads may be, while the first sleeps until that one has had its turn."""
        if not psutil.LINUX:  # elsewhere psutil calls a sleeping process running
            return False
        busy = psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP
        for thread in self.process.threads():
            with contextlib.suppress(psutil.NoSuchProcess):
                if psutil.Process(thread.id).status() in busy:
                    return True
        return False

    def _has_too_many_files(self) -> bool:
        sizes = []
        for name in os.listdir(self._scratch)[: limits.SCRATCH_FILES + 1]:
            with contextlib.suppress(FileNotFoundError):
                sizes.append(os.lstat(os.path.join(self._scratch, name)).st_size)
        return len(sizes) > limits.SCRATCH_FILES or sum(sizes) > limits.SCRATCH_BYTES


class Watchdog:
    def __init__(self) -> None:
        self._budget: Budget | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._patrol, daemon=True).start()

    @contextlib.contextmanager
    def watching(self, budget: Budget) -> Iterator[None]:
        """Within this, a worker past a limit is killed, and its budget says why."""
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
            with self._lock, contextlib.suppress(psutil.NoSuchProcess, OSError):
                if (budget := self._budget) and not budget.exceeded:
                    budget.tick()
                    if budget.exceeded or budget.is_starved:
                        kill_tree(budget.process.pid)
