"""`grovelab audit`: the graders must pass what is right, and catch and name what is wrong."""

import runpy
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from grovelab.authoring.mutants import mutants
from grovelab.course.layout import Course
from grovelab.course.reference import Reference
from grovelab.grading.jobs import Job, Setup
from grovelab.results import Result
from grovelab.running.pool import cores, local_pool
from grovelab.running.scoring import with_progress
from grovelab.submission.files import Files

LEAST_SHARE_NAMED = 0.9


class _Subject(NamedTuple):
    label: str
    source: str
    wrong_task: str | None = None
    mistake_id: str | None = None
    """None for a right solution or a mutant."""

    def job(self, seed: int) -> Job:
        files: Files = {"answers.py": self.source.encode()}
        return Job(self.label, seed, files, changed_task=self.wrong_task)


@dataclass
class Findings:
    assignment: str
    faults: dict[str, str] = field(default_factory=dict)
    """The first fault seen with each solution, mistake or mutant."""
    remarks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        faults = [f"FAULT {label}: {fault}" for label, fault in self.faults.items()]
        return "\n  ".join([self.assignment, *self.remarks, *faults])


def audit(
    course: Course, assignment: str, seeds: int, mutate: bool, jobs: int | None, confined: bool
) -> Findings:
    findings = Findings(assignment)
    reference = Reference(course.solution(assignment))
    setup = Setup.of(course, assignment, confined)
    tasks = list(setup.points)
    right = [_Subject("the reference", reference.module())] + [
        _Subject(f"right/{path.name}", path.read_text("utf-8"))
        for path in sorted((course.graders / assignment / "right").glob("[!_]*.py"))
    ]
    wrong = list(_mistakes(course, assignment, reference, tasks, findings))
    mutated = [
        _Subject(f"{task}: {line}", reference.module(**{task: source}), task)
        for task in (tasks if mutate else ())
        for line, source in mutants(reference.functions[task])
    ]
    trials = [(subject, 0) for subject in mutated]
    trials += [(subject, seed) for seed in range(seeds) for subject in right + wrong]
    survivors, misnamed = set(), dict[str, list[str | None]]()
    with local_pool(setup, jobs or cores()) as pool:
        graded = pool.run(((subject, seed), subject.job(seed)) for subject, seed in trials)
        for (subject, seed), done in with_progress(graded, len(trials)):
            result = done.result
            if subject.wrong_task and not subject.mistake_id and result.status == "graded":
                if result.tasks[subject.wrong_task].status == "passed":
                    survivors.add(subject.label)
            elif fault := _fault(subject, result):
                findings.faults.setdefault(subject.label, f"under seed {seed} {fault}")
            elif (
                subject.wrong_task
                and result.tasks[subject.wrong_task].mistake_id != subject.mistake_id
            ):
                misnamed.setdefault(subject.label, []).append(
                    result.tasks[subject.wrong_task].mistake
                )
    named = 1 - sum(map(len, misnamed.values())) / max(len(wrong) * seeds, 1)
    findings.remarks.append(
        f"{len(right)} right solutions and {len(wrong)} mistakes under {seeds} seeds; "
        f"the mistakes got their own hint {named:.1%} of the time"
    )
    for label, hints in misnamed.items():
        findings.remarks.append(f"{label}: under {len(hints)} seeds got {hints[0]!r}")
    if named < LEAST_SHARE_NAMED:
        findings.faults["hints"] = f"fewer than {LEAST_SHARE_NAMED:.0%} are named rightly"
    if mutate:
        _account_for(survivors, len(mutated), course, findings)
    return findings


def _mistakes(
    course: Course, assignment: str, reference: Reference, tasks: list[str], findings: Findings
) -> Iterator[_Subject]:
    path = course.graders / assignment / "mistakes.py"
    catalogue = runpy.run_path(str(path))["MISTAKES"] if path.exists() else []
    for task in tasks:
        mistakes = [mistake for mistake in catalogue if mistake.task == task]
        if len(mistakes) < 2:
            findings.faults[task] = "has fewer than two mistakes in the catalogue"
        for number, mistake in enumerate(mistakes, 1):
            label = f"{task} #{number} ({mistake.hint[:50]})"
            # A stale mistake gives no source. The judges refuse to start, and name it.
            if source := mistake.applied_to(reference.functions[task]):
                yield _Subject(label, reference.module(**{task: source}), task, mistake.id)


def _fault(subject: _Subject, result: Result) -> str | None:
    if result.status != "graded":
        return f"was not graded: {result.error or result.notes}"
    for name, task in result.tasks.items():
        if name == subject.wrong_task and task.status == "passed":
            return "was not caught"
        if name != subject.wrong_task and task.status != "passed":
            return f"lost points on {name}\n{task.feedback}"
    return None


def _account_for(survivors: set[str], total: int, course: Course, findings: Findings) -> None:
    """A survivor must be listed, under a comment that says why it is a right answer too."""
    path = course.graders / findings.assignment / "equivalent_mutants.txt"
    lines = path.read_text("utf-8").splitlines() if path.exists() else []
    listed = {line for line in lines if line.strip() and not line.startswith("#")}
    findings.remarks.append(f"{total} mutants, of which {len(survivors)} survive")
    findings.faults |= dict.fromkeys(sorted(survivors - listed), "survives")
    findings.faults |= dict.fromkeys(sorted(listed - survivors), "is listed, but does not survive")
