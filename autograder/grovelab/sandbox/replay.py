"""Runs a student's statements in a worker, one by one, and then calls their functions.

A statement that is stopped takes its worker with it. The program is then run again without it.
"""

import contextlib
import math
from dataclasses import dataclass, field
from typing import Self

from grovelab import limits
from grovelab.errors import Unreadable
from grovelab.results import Cause
from grovelab.sandbox import messages
from grovelab.sandbox.messages import Begin, CallTask, Execute, Raised, Reply, Returned, Stopped
from grovelab.sandbox.watchdog import Budget
from grovelab.sandbox.workers import Sandbox, Worker

# How long a chain of statements may be, each of which needs a name from further down.
_MOST_RETRIES = 10


@dataclass(eq=False)
class Step:
    """One top-level statement."""

    statement: Execute
    place: str = ""
    cell: object = None
    """As in a kernel, an exception ends the cell. None for a step that stands alone."""
    is_scratch: bool = False
    """Whether no answer seems to use it. Such a step gets little time."""


@dataclass(frozen=True)
class Program:
    steps: list[Step]
    begin: Begin = field(default_factory=Begin)
    is_repaired: bool = False
    """If so a cell goes on after an exception, and a step that lacks a name is tried again."""

    def continues(self, earlier: "Program") -> bool:
        is_alike = self.begin == earlier.begin and not (self.is_repaired or earlier.is_repaired)
        return is_alike and self.steps[: len(earlier.steps)] == earlier.steps


class StepTimes:
    """What one submission's steps have taken, so that no slow one is waited for twice."""

    def __init__(self) -> None:
        self._seconds: dict[Step, float] = {}
        self._total = 0.0

    def should_skip(self, step: Step) -> bool:
        seconds = self._seconds.get(step, 0.0)
        is_slow = seconds > limits.SCRATCH_STATEMENT_SECONDS / 2
        return seconds == math.inf or (step.is_scratch and is_slow)

    def places_stopped(self) -> list[str]:
        stopped = (step for step, seconds in self._seconds.items() if seconds == math.inf)
        return list(dict.fromkeys(step.place for step in stopped))

    def is_brief(self, step: Step) -> bool:
        """After two tasks' worth of time, no new step gets more than a scratch one."""
        is_late = step not in self._seconds and self._total > 2 * limits.CPU_SECONDS
        return step.is_scratch or is_late

    def record(self, step: Step, budget: Budget, was_stopped: bool) -> None:
        if was_stopped or step not in self._seconds:
            seconds = budget.seconds()
            self._seconds[step] = math.inf if was_stopped else seconds
            # A stop costs a new worker, however soon it comes.
            self._total += max(seconds, limits.SCRATCH_STATEMENT_SECONDS if was_stopped else 0)
        if self._total > limits.TOP_LEVEL_SECONDS:
            raise Unreadable(
                "top_level_too_slow",
                "The code outside the functions runs for more than the limit of "
                f"{limits.TOP_LEVEL_SECONDS:g} s.",
            )


class _StepStopped(Exception):
    pass


class Replay(contextlib.AbstractContextManager["Replay"]):
    """Use it in a `with` block, at whose end its worker is gone."""

    def __init__(self, sandbox: Sandbox, times: StepTimes | None = None) -> None:
        self._sandbox, self._times = sandbox, times or StepTimes()
        self._life = contextlib.ExitStack()
        self._worker: Worker | None = None
        self._loaded: Program | None = None
        self._failed_cells: set[object] = set()
        self._budget: Budget | None = None
        self.cut_a_cell_short = False
        """Whether an exception has kept some step from being run."""
        self.stopped: Cause | None = None
        """Why the calls since the last `load` were stopped."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_worker()

    def load(self, program: Program) -> None:
        """Run `program`, or the rest of it if it continues the last. Calls get fresh limits."""
        self._budget = self.stopped = None
        while self._loaded is not program:
            try:
                self._run(program)
                self._loaded = program
            except _StepStopped:
                self._end_worker()

    def call(self, task: str, calls: list[bytes]) -> list[bytes]:
        """One reply for each call, whatever the code does."""
        if self._worker is None or not calls:
            return [messages.NOT_RUN] * len(calls)
        self._budget = self._budget or self._worker.budget()
        replies, self.stopped = self._worker.ask(CallTask(task, calls), len(calls), self._budget)
        if self.stopped:
            self._end_worker()
            replies = [*replies[: len(calls) - 1], messages.encode(Stopped(self.stopped))]
        return replies + [messages.NOT_RUN] * (len(calls) - len(replies))

    def _run(self, program: Program) -> None:
        if self._loaded and program.continues(self._loaded):
            steps = program.steps[len(self._loaded.steps) :]
        else:
            self._begin(program.begin)
            steps = program.steps
        if program.is_repaired:
            self._run_repaired(steps)
            return
        for step in steps:
            if step.cell in self._failed_cells:
                self.cut_a_cell_short = True
            elif isinstance(self._execute(step), Raised) and step.cell is not None:
                self._failed_cells.add(step.cell)

    def _run_repaired(self, steps: list[Step]) -> None:
        bound: set[str] = set()
        for _ in range(_MOST_RETRIES):
            waiting = []
            for step in steps:
                match self._execute(step):
                    case Returned():
                        bound.update(step.statement.binds)
                    case Raised(kind="NameError"):
                        waiting.append(step)
            if len(waiting) == len(steps):
                return
            steps = [step for step in waiting if bound.isdisjoint(step.statement.binds)]

    def _begin(self, begin: Begin) -> None:
        is_new = self._worker is None
        self._worker = self._worker or self._life.enter_context(self._sandbox.worker())
        self._failed_cells, self.cut_a_cell_short = set(), False
        if cause := self._worker.ask(begin, 1, self._worker.budget())[1]:
            raise RuntimeError(f"A new worker failed ({cause}).") if is_new else _StepStopped

    def _execute(self, step: Step) -> Reply | None:
        if self._times.should_skip(step):
            return None
        assert self._worker
        budget = self._worker.budget(self._times.is_brief(step))
        replies, cause = self._worker.ask(step.statement, 1, budget)
        self._times.record(step, budget, was_stopped=cause is not None)
        if cause:
            raise _StepStopped
        return messages.decode_reply(replies[0])

    def _end_worker(self) -> None:
        self._worker = self._loaded = None
        self._life.close()
