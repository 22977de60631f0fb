"""Grades one submission after another. Whatever goes wrong on our side is never a mark."""

import contextlib
import importlib
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grovelab.course.layout import read_source
from grovelab.course.reference import Reference
from grovelab.errors import CannotGrade, GrovelabError, Unreadable
from grovelab.grading import points
from grovelab.grading.attempts import Examination
from grovelab.grading.collection import collect
from grovelab.grading.diagnosis import Diagnostician
from grovelab.grading.excerpts import excerpts
from grovelab.grading.hints import Catalogue, mistaken_functions
from grovelab.grading.jobs import Job, Setup
from grovelab.grading.stand_ins import StandIns
from grovelab.grading.suite import Attempt, Suite
from grovelab.grading.variants import Variants, Variations
from grovelab.results import Cause, Remark, Result, TaskResult
from grovelab.sandbox.workers import Sandbox
from grovelab.submission.choosing import some
from grovelab.submission.documents import read_document
from grovelab.submission.submission import Submission
from grovelab.submission.written import WrittenAnswers


class Verdict(NamedTuple):
    """A result, with what was read on the way to it."""

    result: Result
    submission: Submission | None
    written: WrittenAnswers
    attempts: dict[str, Attempt]
    """Per attempted task, the run that gave its points."""


class Grader:
    """One assignment's reference, checks and mistakes. The course must be on `sys.path`."""

    def __init__(self, setup: Setup, sandbox: Sandbox) -> None:
        self.setup, self._sandbox = setup, sandbox
        course, name = setup.course, setup.assignment
        with _authors_fault(setup):
            self._checks = collect(course.graders, name)
            self._reference = Reference(course.solution(name))
            self._functions = vars(importlib.import_module(f"solutions.{name}"))
            self._variations = Variations.of_the_course()
            mistakes = []
            if (course.graders / name / "mistakes.py").exists():
                mistakes = importlib.import_module(f"graders.{name}.mistakes").MISTAKES
        for task in setup.points:
            if task not in self._reference.functions:
                raise CannotGrade(f"{course.solution(name)} has no task {task}. Put it back.")
            if not any(check.general and check.task == task for check in self._checks):
                folder = course.graders / name
                raise CannotGrade(f"{task} needs a check with general=True in {folder}.")
        named = [(m.task, m.place) for m in mistakes] + [(c.task, c.place) for c in self._checks]
        for task, place in named:
            if task not in self._reference.functions:
                raise CannotGrade(f"{place}: the solution has no task {task}. Is it misspelt?")
        self._mistakes = mistaken_functions(mistakes, self._reference, setup.points)
        self._stand_ins = StandIns(self._reference)
        self._lesson = read_document(f"{name}.ipynb", setup.released).cells
        self._seeded: tuple[Suite, Diagnostician] | None = None

    def suite(self, seed: int) -> Suite:
        return self._for_seed(seed)[0]

    def prove(self, seed: int) -> None:
        """Refuses unless the reference gets full marks here, run just as a student's code is."""
        job = Job.read(self.setup.course.solution(self.setup.assignment).resolve(), seed)
        with _authors_fault(self.setup):
            submission = Submission(job.files, self.setup.assignment, self._reference.functions)
            tasks, attempts, _ = self._grade_tasks(submission, job)
        for name, task in tasks.items():
            if task.status != "passed":
                raise CannotGrade(
                    f"The reference itself fails {name} on this machine, so nobody was marked. "
                    f"Mend {job.path}, or this Python's NumPy.\n{task.feedback}"
                )
            if not attempts[name].passed_a_general_check:
                raise CannotGrade(f"Every general check of {name} is skipped. One must run.")

    def grade(self, job: Job) -> Verdict:
        results, submission = self.setup.results_for(job), None
        try:
            if job.refusal:
                raise Unreadable(*job.refusal)
            submission = Submission(job.files, self.setup.assignment, self._reference.functions)
            written = WrittenAnswers(self._lesson, submission)
            tasks, counted, left_out = self._grade_tasks(submission, job)
            remarks = [*submission.remarks, *left_out, *written.remarks()]
            _require_no_lost_helper(tasks, submission)
            return Verdict(results.graded(tasks, remarks), submission, written, counted)
        except Unreadable as cause:
            result = results.unreadable(cause)
        except Exception:
            result = results.grader_error(traceback.format_exc())
        return Verdict(result, submission, WrittenAnswers(self._lesson, submission), {})

    def _for_seed(self, seed: int) -> tuple[Suite, Diagnostician]:
        if self._seeded is None or self._seeded[0].seed != seed:
            suite = Suite(self._checks, self._functions, seed)
            catalogue = Catalogue(self._mistakes, self._reference, suite, self._sandbox)
            self._seeded = (
                suite,
                Diagnostician(Variants(suite, self._variations, self._lesson), catalogue),
            )
        return self._seeded

    def _grade_tasks(
        self, submission: Submission, job: Job
    ) -> tuple[dict[str, TaskResult], dict[str, Attempt], list[Remark]]:
        suite, diagnostician = self._for_seed(job.seed)
        graded = {
            task: worth
            for task, worth in self.setup.points.items()
            if not job.changed_task or self._can_reach(task, job.changed_task, suite)
        }
        examination = Examination(submission, graded, self._stand_ins, suite, self._sandbox)
        attempts = examination.run()
        tasks, counted = {}, {}
        for task, worth in graded.items():
            if task not in attempts:
                tasks[task] = points.not_attempted(task, suite.checks[task], worth)
                continue
            best = counted[task] = points.best_attempt(attempts[task])
            diagnosis = None if best.is_right else diagnostician.diagnose(task, best, examination)
            tasks[task] = points.task_result(best, attempts[task], diagnosis, worth)
            if diagnosis:
                at_fault = diagnosis.failure.lines if diagnosis.failure else []
                tasks[task].code = excerpts(task, submission, at_fault)
        stopped = examination.places_stopped
        has_failed = any(task.status == "failed" for task in tasks.values())
        return tasks, counted, [_left_out(stopped)] if stopped and has_failed else []

    def _can_reach(self, task: str, other: str, suite: Suite) -> bool:
        """Whether the reference calls `other` on `task`'s checks."""
        passed = suite.function_arguments(task)
        return passed is None or any(self._stand_ins.calls(n, other) for n in (task, *passed))


@contextlib.contextmanager
def _authors_fault(setup: Setup) -> Iterator[None]:
    """No student's code has run yet, so an exception here comes from the course's own files."""
    try:
        yield
    except GrovelabError:
        raise
    except Exception as error:
        files = [p for p in setup.course.grading_files(setup.assignment) if p.suffix == ".py"]
        for path in files:
            read_source(path)  # which names one that is not UTF-8; Python may not
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if Path(frame.filename) in files]
        # A syntax error gives its own place.
        shown = [] if isinstance(error, SyntaxError) else theirs or frames
        lines = traceback.format_list(shown) + traceback.format_exception_only(error)
        raise CannotGrade(f"The graders fail, so nobody was marked.\n{''.join(lines)}") from None


def _left_out(places: list[str]) -> Remark:
    text = f"A statement outside any function was stopped and left out, in {some(places)}."
    return Remark("statement_stopped", text)


def _require_no_lost_helper(tasks: dict[str, TaskResult], submission: Submission) -> None:
    """An upload can rename a script, and the import that then fails is no fault of the student."""
    causes = {task.failure.cause for task in tasks.values() if task.failure}
    if Cause.OTHER_LIBRARY in causes and (strays := submission.stray_helpers()):
        raise Unreadable(
            "helper_renamed",
            f"An import fails, and {some(strays)} may be that script under another name. "
            "Give it the name by which it is imported, and grade again.",
        )
