"""The figures of a class report. A submission with no mark counts in none of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from statistics import fmean, median
from typing import Literal, NamedTuple

from grovelab.classroom.marks import Mark, State
from grovelab.course.cells import CHECK_PREFIX, QUESTION_PREFIX
from grovelab.pages.same_work import same_work_as
from grovelab.results import Result, TaskResult
from grovelab.samework.finding import SameWork

BANDS = 10


class Part(NamedTuple):
    """A task or a written question."""

    cell: str
    name: str
    is_task: bool
    points: float

    @classmethod
    def of(cls, cell: str, points: float) -> Part:
        is_task = cell.startswith(CHECK_PREFIX)
        return cls(
            cell, cell.removeprefix(CHECK_PREFIX if is_task else QUESTION_PREFIX), is_task, points
        )


@dataclass
class Row:
    number: int
    """Links go by this, since an id may hold anything."""
    mark: Mark
    same_work_as: list[str]

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.mark.last_name, self.mark.first_name)))

    @cached_property
    def status(self) -> Literal["not submitted", "no mark", "provisional", "marked"]:
        if not self.mark.submitted:
            return "not submitted"
        if self.mark.absence:
            return "no mark"
        return "provisional" if self.mark.state is State.PROVISIONAL else "marked"

    @cached_property
    def tags(self) -> list[str]:
        applies = {
            self.status: self.status != "marked",
            "look": self.mark.attention and not self.mark.absence,
            "late": self.mark.seconds_late,
            "same work": self.same_work_as,
        }
        return [tag for tag, is_so in applies.items() if is_so]

    @cached_property
    def total(self) -> float | None:
        return self.mark.score_so_far

    @cached_property
    def scores(self) -> dict[str, float]:
        """By cell. The gradebook may still hold an earlier submission's, which do not count."""
        cells = {} if self.total is None else self.mark.cells
        return {name: score for name, cell in cells.items() if (score := cell.score) is not None}

    @property
    def result(self) -> Result | None:
        return self.mark.result

    @cached_property
    def tasks(self) -> dict[str, TaskResult]:
        return self.result.tasks if self.result and self.total is not None else {}

    def statuses(self, parts: list[Part]) -> list[str]:
        """Empty for a task that has no result."""
        return [self.tasks[part.name].status if part.name in self.tasks else "" for part in parts]

    def plainly_right(self, parts: list[Part]) -> list[str]:
        """The tasks with full marks and nothing more to say."""
        return [
            part.name
            for part in parts
            if (task := self.tasks.get(part.name))
            and not task.feedback
            and (cell := self.mark.cells.get(part.cell))
            and cell.row.manual is None
            and cell.score == part.points
        ]

    def subtotal(self, parts: list[Part]) -> float | None:
        given = [self.scores[part.cell] for part in parts if part.cell in self.scores]
        return sum(given) if given else None


class Band(NamedTuple):
    lowest: float
    marked: int
    provisional: int

    @property
    def size(self) -> int:
        return self.marked + self.provisional


class TaskFigures(NamedTuple):
    part: Part
    statuses: Counter[str]
    mean: float | None
    failed_checks: list[tuple[str, int]]
    """Commonest first, among those who attempted the task."""


class QuestionFigures(NamedTuple):
    part: Part
    mean: float | None
    waiting: list[Row]


class NamedMistake(NamedTuple):
    task: str
    hint: str
    students: list[Row]


class Concern(NamedTuple):
    why: str
    has_mark: bool
    students: list[Row]


class Summary:
    def __init__(
        self,
        assignment: str,
        parts: list[Part],
        marks: list[Mark],
        due_date: datetime | None = None,
        same_work: SameWork | None = None,
    ) -> None:
        self.assignment, self.due_date = assignment, due_date
        self.tasks = [part for part in parts if part.is_task]
        self.questions = [part for part in parts if not part.is_task]
        self.parts = self.tasks + self.questions
        self.max_score = sum(part.points for part in parts)
        in_order = sorted(marks, key=lambda mark: mark.student)
        self.same_work = same_work or SameWork([], [])
        sources = same_work_as(self.same_work.groups)
        self.students = [
            Row(number, mark, sources.get(mark.student, []))
            for number, mark in enumerate(in_order, 1)
        ]
        self._by_id = {student.mark.student: student for student in self.students}
        self.scored = [student for student in self.students if student.total is not None]
        self.totals = [s.total for s in self.students if s.total is not None]
        self.median = median(self.totals) if self.totals else None
        self.mean = _mean(self.totals)

    def rows(self, ids: list[str]) -> list[Row]:
        return [self._by_id[id] for id in ids]

    def groups_of_same_work(self) -> dict[str, list[int]]:
        """By student, the groups that they are in, counted from 1."""
        numbers = defaultdict(list)
        for number, group in enumerate(self.same_work.groups, 1):
            for student in group.students:
                numbers[student].append(number)
        return dict(numbers)

    def sort_keys(self, student: Row) -> list[str | float | None]:
        """One for each column of the students' table. None always comes last."""
        return [
            student.mark.student,
            student.name or None,
            *(student.scores.get(part.cell) for part in self.tasks),
            student.subtotal(self.tasks),
            student.subtotal(self.questions),
            student.total,
            " ".join(student.tags) or None,
        ]

    def with_status(self, status: str) -> list[Row]:
        return [student for student in self.students if student.status == status]

    def distribution(self) -> list[Band]:
        """Tenths of the full mark. The last also holds full marks and extra credit."""
        width = self.max_score / BANDS or 1.0
        counts = Counter(
            (min(int(round(total / width, 9)), BANDS - 1), student.status)
            for student, total in zip(self.scored, self.totals, strict=True)
        )
        return [
            Band(i * width, counts[i, "marked"], counts[i, "provisional"]) for i in range(BANDS)
        ]

    def task_figures(self, part: Part) -> TaskFigures:
        results = [s.tasks[part.name] for s in self.scored if part.name in s.tasks]
        failed_checks = Counter(
            check.name
            for result in results
            if result.status == "failed"
            for check in result.checks
            if not check.passed
        )
        statuses = Counter[str](result.status for result in results)
        return TaskFigures(part, statuses, self._mean_score(part), failed_checks.most_common())

    def question_figures(self) -> list[QuestionFigures]:
        return [
            QuestionFigures(
                part,
                self._mean_score(part),
                [s for s in self.scored if (cell := s.mark.cells.get(part.cell)) and cell.waits],
            )
            for part in self.questions
        ]

    def mistakes(self) -> list[NamedMistake]:
        """Commonest first."""
        named: dict[tuple[str, str], NamedMistake] = {}
        for part in self.tasks:
            for student in self.scored:
                if (result := student.tasks.get(part.name)) and result.mistake:
                    # A result stored by version 0.1 has the hint but no id.
                    key = part.name, result.mistake_id or result.mistake
                    named.setdefault(key, NamedMistake(part.name, result.mistake, []))
                    named[key].students.append(student)
        return sorted(named.values(), key=lambda mistake: -len(mistake.students))

    def needing_attention(self) -> list[Concern]:
        """Students who share a cause share an entry. Those who have no mark come first."""
        found = defaultdict(list)
        for student in sorted(self.students, key=lambda student: student.total is not None):
            if reasons := student.mark.attention:
                found[" ".join(reasons), student.total is not None].append(student)
        return [Concern(*key, students) for key, students in found.items()]

    def struggling(self) -> list[Row]:
        """Those with under half of the tasks' points."""
        half = sum(part.points for part in self.tasks) / 2
        return [student for student in self.scored if (student.subtotal(self.tasks) or 0) < half]

    def _mean_score(self, part: Part) -> float | None:
        return _mean([s.scores[part.cell] for s in self.scored if part.cell in s.scores])


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None
