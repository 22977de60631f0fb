"""Compares a class's autograded notebooks, which show what was graded, however it was handed in."""

import os
import re
import signal
from collections.abc import Collection, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from grovelab.classroom.work import Part, Work
from grovelab.course.cells import ANSWER_PREFIX, CHECK_PREFIX
from grovelab.course.layout import Course, read_generated, read_source
from grovelab.course.rubrics import read_questions
from grovelab.samework.code import same_code
from grovelab.samework.matches import Group, Match, grouped
from grovelab.samework.shapes import Code, Shapes
from grovelab.samework.written import phrases_in, same_answers
from grovelab.submission.documents import as_text

_STUDENTS_PER_PROCESS = 50
_FENCED = re.compile(r"^```.*\n((?s:.*?))^```", re.MULTILINE)


class SameWork(NamedTuple):
    groups: list[Group]
    not_compared: list[str]
    """The students whose notebook is missing or damaged."""


def find_same_work(
    course: Course, assignment: str, tasks: Collection[str], notebooks: Mapping[str, Path]
) -> SameWork:
    """`notebooks` is by student."""
    lesson = Work.of(read_generated(course.stub(assignment, ".ipynb"))).cells
    examples = [code for cell in lesson for code in _FENCED.findall(cell.text)]
    shapes = Shapes(tasks, _code(lesson) + examples)
    questions = read_questions(course, assignment)
    answers: dict[str, dict[str, str]] = {question.cell: {} for question in questions}
    # An answer may quote the lesson, or paste what one of its experiments prints.
    quotable = {cell.text for cell in lesson}
    experiments = {c.id for c in lesson if not c.id.startswith((ANSWER_PREFIX, CHECK_PREFIX))}
    code, not_compared = {}, []
    for student, path in sorted(notebooks.items()):
        try:
            cells = Work.of(path.read_bytes()).cells
        except OSError, ValueError:
            not_compared.append(student)
            continue
        code[student] = _code(cells)
        for cell in cells:
            if cell.id in answers:
                answers[cell.id][student] = cell.text
            elif cell.is_code and cell.id in experiments:
                quotable.update(as_text(output.get("text")) for output in cell.shown)

    written: list[Match] = []
    with _parsing(shapes, list(code.values())) as parsed:
        given = {phrase for text in quotable for phrase in phrases_in(text)}
        for asked in questions:
            written += same_answers(asked.name, answers[asked.cell], asked.model_answer, given)
        students = dict(zip(code, parsed, strict=True))
    reference = shapes.of([read_source(course.solution(assignment))])
    return SameWork(grouped(same_code(students, reference) + written), not_compared)


@contextmanager
def _parsing(shapes: Shapes, code: list[list[str]]) -> Iterator[Iterator[dict[str, Code]]]:
    """It takes most of the time, so for a large class other processes do it meanwhile."""
    processes = min(len(code) // _STUDENTS_PER_PROCESS, os.cpu_count() or 1, 8)
    if processes < 2:
        yield map(shapes.of, code)
        return
    leave_ctrl_c_to_us = signal.SIGINT, signal.SIG_IGN
    pool = ProcessPoolExecutor(processes, initializer=signal.signal, initargs=leave_ctrl_c_to_us)
    try:
        yield pool.map(shapes.of, code, chunksize=10)
    finally:
        pool.shutdown(cancel_futures=True)


def _code(cells: list[Part]) -> list[str]:
    """The answers' cells come first, since they hold the definitions that were graded."""
    in_order = sorted(cells, key=lambda cell: not cell.id.startswith(ANSWER_PREFIX))
    return [cell.text for cell in in_order if cell.is_code]
