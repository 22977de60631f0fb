"""An assignment's written questions, each with its model answer and the rubric's lines to tick.

A line is `- WORTH: TEXT {#NAME}`. Ticks are stored by its name, so the rest may change. A rubric
that names no line is the instructor's own: it is ticked if it happens to be sound, and otherwise
shown as text.
"""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from grovelab.course.cells import PROMPT_PREFIX, QUESTION_PREFIX, content_id, nbgrader_metadata
from grovelab.course.layout import Course, read_generated

MOST_LINES = 9  # one for each number key

_HEADING = re.compile(r"^(?:\*\*|#+ *)Rubric[.:]?(?:\*\*[.:]?|$)", re.MULTILINE)
_ITEM = re.compile(r"^[-*+] +(.*(?:\n[ \t]+\S.*)*)\n?", re.MULTILINE)
_WORTH_AND_TEXT = re.compile(r"(\d+(?:\.\d+)?): (.+)")
_NAME = re.compile(r"\s\{#([A-Za-z][\w-]*)\}")


@dataclass(frozen=True)
class Line:
    id: str
    """Unique in its question: the line's name or, if it has none, a digest of its text."""
    text: str
    worth: float


@dataclass(frozen=True)
class Question:
    """All its texts are Markdown. Only the prompt is for students."""

    name: str
    cell: str
    """The answer's nbgrader id."""
    prompt: str
    points: float
    model_answer: str
    lines: tuple[Line, ...]
    """They add up to `points`. Empty if there is nothing to tick, so that a score is typed."""
    notes: str
    """What the rubric says besides `lines`: all of it, if there are none."""
    fault: str
    """Why the rubric's list cannot be ticked, if it has one that cannot."""
    source: str
    """The model answer and the rubric as they stand in the lesson."""

    @property
    def has_names(self) -> bool:
        return bool(_NAME.search(self.source))

    @property
    def rubric(self) -> str:
        listed = "\n".join(f"- {line.worth:g}: {line.text}" for line in self.lines)
        return f"{listed}\n\n{self.notes}".strip()


def read_questions(course: Course, assignment: str) -> list[Question]:
    """In the lesson's order, as it was last built."""
    return questions_in(json.loads(read_generated(course.master(assignment))))


def questions_in(master: dict[str, Any]) -> list[Question]:
    cells = [(nbgrader_metadata(cell), "".join(cell["source"])) for cell in master["cells"]]
    texts = {metadata.get("grade_id"): text for metadata, text in cells}
    return [
        _question(metadata["grade_id"], float(metadata["points"]), texts)
        for metadata, _ in cells
        if metadata.get("grade") and metadata.get("solution")
    ]


def without_names(rubric: str) -> str:
    return _NAME.sub("", rubric)


def _question(cell: str, points: float, texts: dict[Any, str]) -> Question:
    name = cell.removeprefix(QUESTION_PREFIX)
    prompt = re.sub(r"^\*\*Written question .*?\*\*", "", texts.get(PROMPT_PREFIX + name, ""))
    guide = re.sub(".*(BEGIN|END) SOLUTION.*", "", texts[cell]).strip()
    answer, *rubrics = _HEADING.split(guide, maxsplit=1)
    rubric = "".join(rubrics)
    try:
        # A question is left out by giving it 0 points, whatever its rubric says.
        lines, fault = _lines(rubric, points) if points else (), ""
        if _NAME.search(answer):
            raise ValueError("the lines must stand under the heading '**Rubric.**'")
    except ValueError as error:
        lines, fault = (), str(error)
    return Question(
        name=name,
        cell=cell,
        prompt=prompt.strip(),
        points=points,
        model_answer=answer.removeprefix("**Model answer.**").strip(),
        lines=lines,
        notes=without_names(_ITEM.sub("", rubric) if lines else rubric).strip(),
        fault=fault,
        source=guide,
    )


def _lines(rubric: str, points: float) -> tuple[Line, ...]:
    if stray := _NAME.search(_ITEM.sub("", rubric)):
        raise ValueError(
            f"{stray[0].strip()} is in no line. Start a line with '- ', and indent the rest of it"
        )
    has_names = bool(_NAME.search(rubric))
    lines = tuple(_line(" ".join(item.split()), has_names) for item in _ITEM.findall(rubric))
    ids, total = [line.id for line in lines], sum(line.worth for line in lines)
    if twice := [line for line in lines if ids.count(line.id) > 1]:
        raise ValueError(f"{twice[0].id if has_names else twice[0].text!r} is there twice")
    if len(lines) > MOST_LINES:
        raise ValueError(f"there are {len(lines)} lines, but only {MOST_LINES} keys to tick them")
    if lines and not math.isclose(total, points):
        worths = " + ".join(f"{line.worth:g}" for line in lines)
        raise ValueError(
            f"the lines add up to {total:g} ({worths}), but the question has points={points:g}"
        )
    return lines


def _line(item: str, needs_name: bool) -> Line:
    names, parts = _NAME.findall(item), _WORTH_AND_TEXT.fullmatch(without_names(item))
    if not parts:
        raise ValueError(f"the line {item[:40]!r} must start with its worth, as in '- 1.5: text'")
    if needs_name and len(names) != 1:
        raise ValueError(f"the line {item[:40]!r} must end with one name, such as {{#reason}}")
    return Line(names[0] if names else content_id(parts[2]), parts[2], float(parts[1]))
