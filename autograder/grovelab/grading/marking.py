"""Marks a submission: its own run, the follow-through for what that failed, then the points."""

import importlib
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
import pytest

from grovelab.course.layout import Course
from grovelab.course.reference import Reference
from grovelab.grading import feedback
from grovelab.grading.hints import Catalogue, module_step
from grovelab.grading.suite import Attempt, Fixtures, Suite
from grovelab.results import CheckResult, TaskResult
from grovelab.sandbox.messages import Program, Step
from grovelab.sandbox.worker import Sandbox
from grovelab.submission.submission import Submission


@dataclass
class _Runs:
    program: Program
    uses: set[str]
    own: Attempt | None = None
    helped: Attempt | None = None
    stand_ins: tuple[str, ...] = ()

    @property
    def is_slow(self) -> bool:
        """Out of time, though right on some general data: perhaps no endless loop."""
        return bool(self.own and self.own.timed_out and self.own.passed_a_general_check)


class Marker:
    """Everything about one assignment that a batch shares."""

    def __init__(
        self,
        course: Course,
        assignment: str,
        items: Iterable[pytest.Item],
        fixtures: Fixtures,
        sandbox: Sandbox,
    ) -> None:
        self.assignment = assignment
        self._reference = Reference.read(course.solution(assignment))
        self.functions = list(self._reference.functions)
        reference = vars(importlib.import_module(f"solutions.{assignment}"))
        self.suite = Suite(items, fixtures, reference, sandbox)
        mistakes = []
        if (course.graders / assignment / "mistakes.py").exists():
            mistakes = importlib.import_module(f"graders.{assignment}.mistakes").MISTAKES
        self._catalogue = Catalogue(mistakes, self._reference, self.suite)
        self._stand_in_steps: dict[tuple[str, ...], Step] = {}

    def mark(
        self, submission: Submission, points: dict[str, float], seed: int
    ) -> dict[str, TaskResult]:
        for task in points:
            if not any(check.general for check in self.suite.checks.get(task, ())):
                raise RuntimeError(f"{task} has no general check in the graders' folder.")
        if seed != self.suite.seed:
            self.suite.reseed(seed)
            self._catalogue.forget()
        try:
            runs = self._own_runs(submission, points)
            self.suite.sandbox.discard_worker()
            self._follow_through(runs, submission, points)
        finally:
            self.suite.sandbox.discard_worker()
        return {
            task: self._result(task, runs[task], points[task], submission)
            if task in runs
            else self._not_attempted(task, points[task])
            for task in points
        }

    def _own_runs(self, submission: Submission, points: dict[str, float]) -> dict[str, _Runs]:
        runs: dict[str, _Runs] = {}
        endless: set[str] = set()
        for position, task in enumerate(self.functions):
            if task in points and task in submission.answers:
                passed = self.suite.functions_passed(task)
                also = self.functions[:position] if passed is None else passed
                run = runs[task] = _Runs(*submission.program(task, also))
                if not run.uses & endless:  # else the same loop would cost its time again
                    run.own = self.suite.run(task, run.program)
                    if run.own.timed_out:
                        endless.add(task)
        return runs

    def _follow_through(
        self, runs: dict[str, _Runs], submission: Submission, points: dict[str, float]
    ) -> None:
        """In the reference's order, so that the worker never holds the answer that it is asked."""
        failed: list[str] = []
        for position, task in enumerate(self.functions):
            run = runs.get(task)
            if (run and run.own and run.own.is_right) or (
                task not in points and task in submission.answers
            ):
                continue
            # An earlier function that is right but slow must not cost this task its points.
            suspects = self.functions[:position] if run and run.is_slow else failed
            if run and (stand_ins := tuple(name for name in suspects if name in run.uses)):
                program = msgspec.structs.replace(run.program, stand_ins=self._step(stand_ins))
                run.helped, run.stand_ins = self.suite.run(task, program), stand_ins
                if run.helped.is_right and not (run.own and run.own.timed_out):
                    continue
            failed.append(task)

    def _step(self, stand_ins: tuple[str, ...]) -> Step:
        """The reference's `stand_ins`, with the earlier functions that they call."""
        if stand_ins not in self._stand_in_steps:
            wanted, sources = set(stand_ins), []
            for name in reversed(self.functions):
                if name in wanted:
                    sources.append(self._reference.functions[name])
                    wanted.update(re.findall(r"\w+", sources[-1]))
            module = "\n".join([self._reference.imports, *reversed(sources)])
            self._stand_in_steps[stand_ins] = module_step(module, stand_ins)
        return self._stand_in_steps[stand_ins]

    def _result(self, task: str, run: _Runs, points: float, submission: Submission) -> TaskResult:
        # Of equal marks the helped one, whose failures are this task's own.
        (share, hint), attempt = max(
            ((self._share(task, tried), tried) for tried in self._worth_scoring(run)),
            key=lambda scored: scored[0][0],
        )
        stand_ins = list(run.stand_ins) if attempt is run.helped else []
        checks = [CheckResult(check.name, passed) for check, passed in attempt.passed.items()]
        note = feedback.stand_in_note(stand_ins, attempt.is_right, run.is_slow)
        lines = [note] if stand_ins else []
        if attempt.is_right:
            return TaskResult("passed", points, points, "".join(lines), None, stand_ins, checks)
        lines += feedback.explain(attempt, run.own, hint, submission)
        if share == 0 and any(attempt.passed.values()):
            lines.append("Special cases earn points only once the function works in general.")
        # Rounded down, so that a failed task never shows full marks.
        score = math.floor(points * share * 100 + 1e-9) / 100
        return TaskResult("failed", score, points, "\n".join(lines), hint, stand_ins, checks)

    @staticmethod
    def _worth_scoring(run: _Runs) -> list[Attempt]:
        if run.helped and run.helped.is_right:
            return [run.helped]
        return [attempt for attempt in (run.helped, run.own) if attempt]

    def _share(self, task: str, attempt: Attempt) -> tuple[float, str | None]:
        """The share of the points that an attempt earns, and its hint."""
        if attempt.is_right:
            return 1.0, None
        hint = None if attempt.timed_out else self._catalogue.recognise(task, attempt)
        if not (hint or attempt.passed_a_general_check):
            return 0.0, None
        earned = sum(check.weight for check, passed in attempt.passed.items() if passed)
        return earned / sum(check.weight for check in attempt.passed), hint

    def _not_attempted(self, task: str, points: float) -> TaskResult:
        checks = [CheckResult(check.name, False) for check in self.suite.checks[task]]
        text = f"Not attempted: {task} is missing, or is still the stub."
        return TaskResult("not_attempted", 0.0, points, text, checks=checks)
