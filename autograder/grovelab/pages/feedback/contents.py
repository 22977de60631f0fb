"""What a student's feedback says, as plain data. It holds no solution, rubric or grader code."""

from dataclasses import dataclass, field

from grovelab.classroom.marks import CellMark, Mark, Wait
from grovelab.classroom.room import Classroom
from grovelab.classroom.work import Part, Work, read_work
from grovelab.course.cells import CHECK_PREFIX, PROMPT_PREFIX
from grovelab.results import TaskResult


@dataclass
class Item:
    """A task or a written question."""

    cell: CellMark
    comment: str
    """The marker's, as Markdown."""

    @property
    def name(self) -> str:
        return self.cell.title

    @property
    def lost(self) -> float:
        """Points that wait for a person are not lost yet."""
        if self.cell.waits or self.cell.score is None:
            return 0.0
        return max(0.0, round(self.cell.row.points - self.cell.score, 6))

    @property
    def gained(self) -> float:
        """Extra credit beyond its points."""
        return max(0.0, round((self.cell.score or 0.0) - self.cell.row.points, 6))

    @property
    def at_stake(self) -> float:
        """What a person can still give."""
        return self.cell.row.points - (self.cell.score or 0.0) if self.cell.waits else 0.0


@dataclass
class Task(Item):
    result: TaskResult | None
    """None if a person marked work that could not be graded."""

    @property
    def status(self) -> str:
        return self.result.status if self.result else ""

    @property
    def is_plain(self) -> bool:
        """Whether the checks' word stands alone: no person has added to it, or is going to."""
        cell = self.cell
        return not (self.comment or cell.is_by_hand or cell.waits or cell.row.extra_credit)

    @property
    def has_more_to_say(self) -> bool:
        return self.status not in ("passed", "not_attempted") or not self.is_plain


@dataclass
class Question(Item):
    prompt: str
    answer: list[Part]
    """Its Markdown, and any code added below. Empty if there is none under the question."""
    is_elsewhere: bool
    """Whether the answer may be somewhere else in what was handed in."""

    @property
    def is_blank(self) -> bool:
        return not (self.answer or self.is_elsewhere)


@dataclass
class Feedback:
    course: str
    assignment: str
    mark: Mark
    tasks: list[Task] = field(default_factory=list)
    """In the lesson's order. With no mark there are none, as they would be of other work."""
    questions: list[Question] = field(default_factory=list)
    elsewhere: list[Part] = field(default_factory=list)
    """The cells in which a marker looks for the answers that are not under their questions."""

    @property
    def name(self) -> str:
        """The student's, as the gradebook has it."""
        return ", ".join(filter(None, (self.mark.last_name, self.mark.first_name)))

    @property
    def notes(self) -> list[str]:
        """A failed grader's note says that there is no mark, but a person may have given one."""
        result = self.mark.result
        is_outdated = result and result.status == "grader_error" and not self.mark.absence
        return result.notes if result and not is_outdated else []


def feedback_on(room: Classroom, assignment: str, mark: Mark) -> Feedback:
    feedback = Feedback(room.folders.course_id, assignment, mark)
    if mark.absence:
        return feedback
    work = read_work(room, assignment, mark.student)
    place = {cell.role: number for number, cell in enumerate(work.cells)}
    results = mark.result.tasks if mark.result else {}
    for name in sorted(mark.cells, key=lambda name: place.get(name, len(place))):
        cell = mark.cells[name]
        # A comment on an answer that has since changed waits with its mark.
        comment = "" if cell.waits is Wait.ANSWER_CHANGED else mark.comments.get(name, "")
        if name.startswith(CHECK_PREFIX):
            feedback.tasks.append(Task(cell, comment, results.get(cell.title)))
        else:
            feedback.questions.append(_question(mark, cell, comment, work))
    remarks = [remark.id for remark in mark.result.remarks] if mark.result else []
    if "text_in_other_file" in remarks or any(q.is_elsewhere for q in feedback.questions):
        feedback.elsewhere = [cell for cell in work.elsewhere() if not cell.is_code]
    return feedback


def _question(mark: Mark, cell: CellMark, comment: str, work: Work) -> Question:
    prompt = work.cell(PROMPT_PREFIX + cell.title)
    is_elsewhere = bool(mark.record and mark.record.written.get(cell.row.name, "") is None)
    return Question(
        cell, comment, prompt.text if prompt else "", work.answer(cell.title), is_elsewhere
    )
