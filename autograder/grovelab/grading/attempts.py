"""The runs of each task: as in the kernel, repaired, alone, and with stand-ins."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from grovelab.grading.stand_ins import StandIns
from grovelab.grading.suite import Attempt, Suite
from grovelab.results import StandInReason
from grovelab.sandbox.messages import NOT_RUN
from grovelab.sandbox.replay import Program, Replay, StepTimes
from grovelab.sandbox.workers import Sandbox
from grovelab.submission.submission import Submission


@dataclass
class Attempts:
    """What came of one answered task."""

    own: list[Attempt] = field(default_factory=list)
    """The runs of the student's code alone, the latest first. Feedback may quote these."""
    helped: dict[StandInReason, Attempt] = field(default_factory=dict)
    """The runs in which the reference stood in for other tasks, by the reason for that."""

    @property
    def in_order(self) -> list[Attempt]:
        """Of equally good runs, the first is the one whose failures are surest to be its own."""
        last = [attempt for reason, attempt in self.helped.items() if reason == "inexact"]
        return [*(run for run in self.helped.values() if run not in last), *self.own, *last]

    @property
    def is_right(self) -> bool:
        return any(attempt.is_right for attempt in self.in_order)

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
    """Runs one submission's tasks."""

    def __init__(
        self,
        submission: Submission,
        graded: Collection[str],
        stand_ins: StandIns,
        suite: Suite,
        sandbox: Sandbox,
    ) -> None:
        self.submission, self._programs = submission, submission.programs
        self._stand_ins, self._suite, self._sandbox = stand_ins, suite, sandbox
        self._attempts = {task: Attempts() for task in graded if task in submission.answers}
        self._incomplete: set[str] = set()
        self._times = StepTimes()
        self.places_stopped: list[str] = []
        """The cells in which a top-level statement had to be stopped."""

    def run(self) -> dict[str, Attempts]:
        self._run_as_in_the_kernel()
        self._run_repaired()
        # Taken now, since nothing but marks may come out of a run with stand-ins.
        self.places_stopped = self._times.places_stopped()
        self._run_with_stand_ins()
        return self._attempts

    def replay(self, is_hurried: bool = False) -> Replay:
        """For a new worker, to which no earlier call can have done anything."""
        return Replay(self._sandbox, self._times, is_hurried)

    def _run_as_in_the_kernel(self) -> None:
        with self.replay() as replay:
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
                attempts.own.insert(0, self._run(task, program))

    def _run_with_stand_ins(self) -> None:
        wrong = set(self._stand_ins.tasks) - self.submission.answers.keys()
        wrong |= {task for task, attempts in self._attempts.items() if not attempts.is_right_alone}
        for task in (task for task in self._stand_ins.tasks if task in self._attempts):
            attempts = self._attempts[task]
            if not attempts.is_right:
                self._help(task, attempts, wrong)
            if attempts.is_right and not attempts.timed_out:
                wrong.discard(task)

    def _help(self, task: str, attempts: Attempts, wrong: set[str]) -> None:
        used = self._tasks_used(task)
        suspects = [name for name in used if name in wrong or name in self._redefined]
        reason: StandInReason = "redefined" if wrong.isdisjoint(suspects) else "wrong"
        if attempts.is_slow:
            suspects, reason = used, "slow"
        if suspects:
            attempts.helped[reason] = self._run(task, self._with_stand_ins(task, suspects))
        first = attempts.in_order[0]
        if attempts.is_right or (used == suspects and not first.history):
            return
        # A function that passed may still be slightly off, or have left something behind in the
        # worker, such as a setting of NumPy's.
        program = self._with_stand_ins(task, used)
        if self._could_differ(task, program, first):
            if first.history:
                attempts.own.insert(0, self._run(task, first.program))
            if used and not attempts.is_right:
                attempts.helped["inexact"] = self._run(task, program)

    def _run(self, task: str, program: Program) -> Attempt:
        with self.replay() as replay:
            return self._suite.run(task, program, replay)

    def _could_differ(self, task: str, program: Program, attempt: Attempt) -> bool:
        """Whether `program` gives another reply to a failed call. That is quicker than a run."""
        failed = [trial for trial in attempt.trials if trial.failed and trial.payload != NOT_RUN]
        with self.replay(is_hurried=attempt.timed_out) as replay:
            replay.load(program)
            replies = replay.call(task, [trial.case.request for trial in failed])
        return replies != [trial.payload for trial in failed]

    def _uses_an_endless_task(self, task: str) -> bool:
        """If so, running it with the student's own functions would only cost that time again."""
        endless = {name for name, attempts in self._attempts.items() if attempts.timed_out}
        return bool(endless and endless.intersection(self._tasks_used(task)))

    def _with_stand_ins(self, task: str, names: list[str]) -> Program:
        if own := self._attempts[task].own:
            program = max(own, key=lambda attempt: sum(attempt.passed.values())).program
        else:
            program = self._repair(task) or self._programs.as_in_the_kernel(task)
        return self._stand_ins.put_into(program, names)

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

    def _tasks_used(self, task: str) -> list[str]:
        """The other tasks that it calls, and for which the reference may stand in."""
        used = self._programs.names_used([task, *self._function_arguments(task)])
        return [
            name for name in self._stand_ins.tasks if name in used and self._may_help(name, task)
        ]

    def _may_help(self, other: str, task: str) -> bool:
        """A later task must be answered, and not through this one, or neither need do the work."""
        return other in self._before(task) or (
            other in self.submission.answers
            and task not in self._programs.names_used([other])
            and not self._stand_ins.calls(other, task)
        )

    def _before(self, task: str) -> list[str]:
        return self._stand_ins.tasks[: self._stand_ins.tasks.index(task)]

    @cached_property
    def _redefined(self) -> set[str]:
        return self.submission.redefined()
