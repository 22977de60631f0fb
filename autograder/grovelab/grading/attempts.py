"""The up to three runs of each task: as in the kernel, repaired, and with stand-ins."""

import dataclasses
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

import msgspec

from grovelab.grading.suite import Attempt, Suite
from grovelab.results import StandInReason
from grovelab.sandbox.replay import Program, Replay, StepTimes
from grovelab.sandbox.workers import Sandbox
from grovelab.submission.submission import Submission


@dataclass
class Attempts:
    """What came of one answered task."""

    own: list[Attempt]
    """The runs of the student's code alone, the latest first. Feedback may quote these."""
    helped: Attempt | None = None
    """The run in which the reference stood in for earlier tasks."""
    reason: StandInReason | None = None

    @property
    def is_right_alone(self) -> bool:
        return any(attempt.is_right for attempt in self.own)

    @property
    def timed_out(self) -> bool:
        """Whether its latest run did."""
        return any(attempt.timed_out for attempt in self.own[:1])

    @property
    def is_slow(self) -> bool:
        """Out of time, though right on some general data, so probably not an endless loop."""
        return self.timed_out and self.own[0].passed_a_general_check


class Examination:
    """Runs one submission's tasks. `functions` are the reference's, in its order."""

    def __init__(
        self,
        submission: Submission,
        graded: Collection[str],
        functions: list[str],
        suite: Suite,
        sandbox: Sandbox,
        reference_for: Callable[[tuple[str, ...]], bytes],
    ) -> None:
        self._submission, self._programs = submission, submission.programs
        self._functions, self._suite, self._sandbox = functions, suite, sandbox
        self._reference_for = reference_for
        self._attempts = {task: Attempts([]) for task in graded if task in submission.answers}
        self._incomplete: set[str] = set()
        self._times = StepTimes()
        self.places_stopped: list[str] = []
        """The cells in which a top-level statement had to be stopped."""

    def run(self) -> dict[str, Attempts]:
        self._run_as_in_the_kernel()
        self._run_repaired()
        # Taken now, since nothing but marks may come out of the run with stand-ins.
        self.places_stopped = self._times.places_stopped()
        self._run_with_stand_ins()
        return self._attempts

    def _run_as_in_the_kernel(self) -> None:
        with Replay(self._sandbox, self._times) as replay:
            for task in self._programs.in_order(self._attempts):
                program = self._programs.as_in_the_kernel(task)
                replay.load(program)
                if not replay.is_complete:
                    self._incomplete.add(task)
                if not self._uses_an_endless_task(task):
                    self._attempts[task].own.append(self._suite.run(task, program, replay))

    def _run_repaired(self) -> None:
        for task, attempts in self._attempts.items():
            if attempts.is_right_alone or self._uses_an_endless_task(task):
                continue
            program = self._repair(task)
            if program or not attempts.own:  # an earlier task may only have seemed endless
                program = program or self._programs.as_in_the_kernel(task)
                with Replay(self._sandbox, self._times) as replay:
                    attempts.own.insert(0, self._suite.run(task, program, replay))

    def _run_with_stand_ins(self) -> None:
        """Tasks go in the reference's order, so the worker has not yet seen a task's solution."""
        wrong = set(self._functions) - self._submission.answers.keys()
        with Replay(self._sandbox, self._times) as replay:
            for task in self._functions:
                attempts = self._attempts.get(task)
                if attempts is None or attempts.is_right_alone:
                    continue
                stand_ins, attempts.reason = self._suspects(task, wrong)
                if stand_ins:
                    program = self._with_stand_ins(task, stand_ins)
                    attempts.helped = self._suite.run(task, program, replay)
                if attempts.timed_out or not (attempts.helped and attempts.helped.is_right):
                    wrong.add(task)

    def _uses_an_endless_task(self, task: str) -> bool:
        """If so, running it with the student's own functions would only cost that time again."""
        endless = {name for name, attempts in self._attempts.items() if attempts.timed_out}
        return bool(endless and endless.intersection(self._earlier_tasks_used(task)))

    def _suspects(self, task: str, wrong: set[str]) -> tuple[list[str], StandInReason]:
        """The earlier tasks that may be the real cause of this one's failure, and why."""
        used = self._earlier_tasks_used(task)
        if self._attempts[task].is_slow:
            return used, "slow"
        suspects = [name for name in used if name in wrong or name in self._redefined]
        return suspects, "redefined" if wrong.isdisjoint(suspects) else "wrong"

    def _with_stand_ins(self, task: str, stand_ins: list[str]) -> Program:
        own = self._attempts[task].own
        if own:
            program = max(own, key=lambda attempt: sum(attempt.passed.values())).program
        else:
            program = self._repair(task) or self._programs.as_in_the_kernel(task)
        reference = self._reference_for(tuple(stand_ins))
        begin = msgspec.structs.replace(
            program.begin, stand_ins=tuple(stand_ins), reference=reference
        )
        return dataclasses.replace(program, begin=begin)

    def _repair(self, task: str) -> Program | None:
        """None if it would do just what the first run did."""
        first = self._programs.as_in_the_kernel(task)
        repaired = self._programs.repaired(task, self._function_arguments(task))
        steps_run = [step for step in first.steps if not step.is_experiment]
        differs = repaired.steps != steps_run or repaired.begin.kept_functions
        return repaired if differs or task in self._incomplete else None

    def _function_arguments(self, task: str) -> Collection[str]:
        known = self._suite.function_arguments(task)
        return self._before(task) if known is None else known

    def _earlier_tasks_used(self, task: str) -> list[str]:
        used = self._programs.names_used([task, *self._function_arguments(task)])
        return [name for name in self._before(task) if name in used]

    def _before(self, task: str) -> list[str]:
        return self._functions[: self._functions.index(task)]

    @cached_property
    def _redefined(self) -> set[str]:
        return self._submission.redefined()
