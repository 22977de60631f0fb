"""Runs a student's statements in a worker, one by one, and then calls their functions.

A statement that is stopped takes its worker with it. The program is then run again without it.
"""

import contextlib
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
    """The cell that an exception in it would end. None for a step that stands alone."""
    is_action: bool = False
    """Whether it is anything but a definition or an import."""
    is_experiment: bool = False
    variables: frozenset[str] = frozenset()
    """The student's variables that an action mentions."""


@dataclass(frozen=True)
class Program:
    """As in a kernel, unless `begin.is_repaired`.

    In a repaired program every step is run and gets a task's time, no exception ends a cell, and
    a step that lacks a name is tried again.
    """

    steps: list[Step]
    begin: Begin = field(default_factory=Begin)

    def continues(self, earlier: Program) -> bool:
        is_alike = self.begin == earlier.begin and not self.begin.is_repaired
        return is_alike and self.steps[: len(earlier.steps)] == earlier.steps


History = list[tuple[Program, CallTask]]
"""The calls that a namespace has answered, each with the program that was loaded."""


class StepTimes:
    """What one submission's steps have taken, so that none is stopped twice under one limit."""

    def __init__(self) -> None:
        self._was_stopped: dict[tuple[Step, bool], bool] = {}
        self._total = 0.0

    def was_stopped(self, step: Step, is_brief: bool) -> bool:
        return self._was_stopped.get((step, is_brief), False)

    def places_stopped(self) -> list[str]:
        stopped = (step for (step, _), was_stopped in self._was_stopped.items() if was_stopped)
        return list(dict.fromkeys(step.place for step in stopped))

    def record(self, step: Step, budget: Budget, was_stopped: bool) -> None:
        if was_stopped or (step, budget.is_brief) not in self._was_stopped:
            # A step is charged at most its stated limit, so that a slow machine charges no more.
            limit = limits.STATEMENT_SECONDS if budget.is_brief else limits.CPU_SECONDS
            self._total += limit if was_stopped else min(budget.seconds(), limit)
            self._was_stopped[step, budget.is_brief] = was_stopped
        if self._total > limits.TOP_LEVEL_SECONDS:
            raise Unreadable(
                "top_level_too_slow",
                "The code outside the functions runs for more than the limit of "
                f"{limits.TOP_LEVEL_SECONDS:g} s.",
            )


class _StepStopped(Exception):
    pass


class Replay(contextlib.AbstractContextManager["Replay"]):
    """Use it in a `with` block, at whose end its worker is gone.

    If it `is_hurried`, each call gets only a statement's time, for code that is known to hang.
    """

    def __init__(
        self, sandbox: Sandbox, times: StepTimes | None = None, is_hurried: bool = False
    ) -> None:
        self._sandbox, self._times, self._is_hurried = sandbox, times or StepTimes(), is_hurried
        self._program: Program | None = None
        self._life = contextlib.ExitStack()
        self._worker: Worker | None = None
        self._loaded: Program | None = None
        self._budget: Budget | None = None
        self._hurried_seconds, self._hurried_bytes = 0.0, 0
        self._failed_cells: set[object] = set()
        self._in_doubt: set[str] = set()
        """Names that may hold something else here than in the student's kernel."""
        self.is_complete = True
        """Whether every step but the experiments has run to its end."""
        self.history: History = []
        self.stops: list[Cause] = []
        """Why calls have been stopped since the last `load`."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_worker()

    def load(self, program: Program) -> None:
        """Run `program`, or the rest of it if it continues the last. Calls get fresh limits."""
        self._program, self._budget, self.stops = program, None, []
        self._hurried_seconds = self._hurried_bytes = 0
        self._bring_up(program)

    def call(self, task: str, calls: list[bytes]) -> list[bytes]:
        """One reply for each call, whatever the code does. One that is stopped spares the rest."""
        replies: list[bytes] = []
        while self._program and len(replies) < len(calls) and not self._has_given_up:
            replies += self._call_until_stopped(self._program, task, calls[len(replies) :])
        return replies + [messages.NOT_RUN] * (len(calls) - len(replies))

    def amend(self, statement: Execute) -> None:
        """Run one more statement, such as an edited function. As that may hang, hurry from now."""
        self._is_hurried = True
        if self._program and not self._has_given_up:
            self._bring_up(self._program)
            assert self._worker
            if cause := self._worker.ask(statement, 1, self._worker.budget(is_brief=True))[1]:
                self.stops.append(cause)
                self._end_worker()

    def repeat(self, history: History) -> None:
        """Bring this worker to the state that another was in."""
        for program, request in history:
            self.load(program)
            self.call(request.task, request.calls)

    @property
    def _has_given_up(self) -> bool:
        """Hurried calls have a budget each, so their total needs a limit of its own."""
        is_spent = (
            self._hurried_seconds > limits.CPU_SECONDS or self._hurried_bytes > limits.RESULT_BYTES
        )
        return is_spent or len(self.stops) >= limits.STOPPED_CALLS

    def _call_until_stopped(self, program: Program, task: str, calls: list[bytes]) -> list[bytes]:
        self._bring_up(program)
        assert self._worker
        if self._is_hurried or self.stops:
            budget, calls = self._worker.budget(is_brief=True), calls[:1]
        else:
            budget = self._budget = self._budget or self._worker.budget()
        request = CallTask(task, calls)
        self.history.append((program, request))
        replies, cause = self._worker.ask(request, len(calls), budget)
        if budget.is_brief:
            self._hurried_seconds += budget.seconds()
            self._hurried_bytes += budget.reply_bytes
        if cause is None:
            return replies
        self.stops.append(cause)
        self._end_worker()
        return [*replies[: len(calls) - 1], messages.encode(Stopped(cause))]

    def _bring_up(self, program: Program) -> None:
        while self._loaded is not program:
            try:
                self._run(program)
                self._loaded = program
            except _StepStopped:
                self._end_worker()

    def _run(self, program: Program) -> None:
        if self._loaded and program.continues(self._loaded):
            self._run_as_a_kernel(program.steps[len(self._loaded.steps) :])
            return
        self._begin(program.begin)
        if program.begin.is_repaired:
            self._run_repaired(program.steps)
        else:
            self._run_as_a_kernel(program.steps)

    def _run_as_a_kernel(self, steps: list[Step]) -> None:
        for step in steps:
            if step.cell in self._failed_cells:
                continue
            reply = None if step.is_experiment else self._execute(step, is_brief=step.is_action)
            if isinstance(reply, Returned):
                continue
            self.is_complete &= step.is_experiment
            if isinstance(reply, Raised) and step.cell and self._kernel_raised_too(step, reply):
                self._failed_cells.add(step.cell)
            else:
                self._in_doubt.update(step.statement.binds, step.variables)

    def _kernel_raised_too(self, step: Step, error: Raised) -> bool:
        """Not if the cause may be our confinement, or an earlier step that we did not finish."""
        names = {*step.variables, error.missing_name}
        if error.missing_name:
            names.add("*")  # a failed `from library import *` could have bound any name
        return not error.is_from_confinement and names.isdisjoint(self._in_doubt)

    def _run_repaired(self, steps: list[Step]) -> None:
        bound: set[str] = set()
        for _ in range(_MOST_RETRIES):
            waiting = []
            for step in steps:
                match self._execute(step, is_brief=False):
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
        self._failed_cells, self._in_doubt, self.history = set(), set(), []
        self.is_complete = True
        if cause := self._worker.ask(begin, 1, self._worker.budget())[1]:
            raise RuntimeError(f"A new worker failed ({cause}).") if is_new else _StepStopped

    def _execute(self, step: Step, is_brief: bool) -> Reply | None:
        """None if it is left out, having been stopped before."""
        if self._times.was_stopped(step, is_brief):
            return None
        assert self._worker
        budget = self._worker.budget(is_brief)
        replies, cause = self._worker.ask(step.statement, 1, budget)
        self._times.record(step, budget, was_stopped=cause is not None)
        if cause:
            raise _StepStopped
        return messages.decode_reply(replies[0])

    def _end_worker(self) -> None:
        self._worker = self._loaded = None
        self._life.close()
