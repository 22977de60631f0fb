"""Whatever happens in whatever order, each output gives the mark of a simple model, or none."""

import json
import os
import re
import shutil
import signal
import sys
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, assume, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from classroom.office import HW, POINTS, RIGHT, number

SEED = 45  # its first term takes most kinds of step
TASK, QUESTION = "check-margins", "question-half"
OTHER_TASKS = 80 - POINTS["margins"]
# Two right answers and two that earn nothing, so that no partial credit is predicted.
CODE = {
    RIGHT["margins"]: True,
    RIGHT["margins"].replace("\n    return", "\n    pass\n    return"): True,
    "def margins(model, X, y):\n    raise ValueError": False,
    "def margins(model, X, y):\n    raise KeyError": False,
}
TEXTS = ("The first answer.", "The second answer.")
PLUGIN = """
from nbgrader.plugins import BasePlugin
class ThreePoints(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return 3
"""


class Work(NamedTuple):
    code: str = RIGHT["margins"]
    text: str = TEXTS[0]
    hours_late: int = -1
    is_damaged: bool = False


@dataclass
class Student:
    work: Work
    is_graded: bool = True
    """If not, any output may be blank."""
    extension: int = 0
    marks: dict = field(default_factory=dict)
    """By cell: the score, the answer that was read, and the comment."""
    on_page: object = None
    """What the model said when their feedback was last read."""


class Term(RuleBasedStateMachine):
    def __init__(self, office, reads_every_page):
        super().__init__()
        self.office, self.reads_every_page = office, reads_every_page
        self.typo = office.root / "autograder/graders" / HW / "test_typo.py"
        self.has_begun = False
        self.points = {TASK: POINTS["margins"], QUESTION: 7}
        self.students = {"ada": Student(Work(), marks={QUESTION: (5, TEXTS[0], "Good.")})}

    names = st.sampled_from(["ada", "bo"])
    changes = st.one_of(
        st.fixed_dictionaries({"code": st.sampled_from(list(CODE))}),
        st.fixed_dictionaries({"text": st.sampled_from(TEXTS)}),
        st.fixed_dictionaries({"hours_late": st.sampled_from([-2, 2])}),
    )
    # A step on its own seldom meets a grading, and most faults show only after one.
    then = st.sampled_from(["grade", None, "autograde"])

    @initialize(draw=st.integers(0, 99))
    def skip_the_simplest_term(self, draw):
        """Hypothesis would begin with one that only repeats the first rule."""
        assume(draw)
        self.has_begun = True

    @rule(name=names, change=changes, then=then)
    def hand_in(self, name, change, then):
        student = self.students.setdefault(name, Student(Work()))
        student.work = work = student.work._replace(is_damaged=False, **change)
        student.is_graded = False

        def edit(cells):
            next(cell for cell in cells if cell["id"] == QUESTION)["source"] = work.text

        self.office.submit(name, RIGHT | {"margins": work.code}, None, work.hours_late, edit)
        self.grade_by(then)

    @rule(then=then)
    def damage(self, then):
        student = self.students["ada"]
        student.work, student.is_graded = student.work._replace(is_damaged=True), False
        (self.office.root / "submitted/ada" / HW / f"{HW}.ipynb").write_text('{"cells": [')
        self.grade_by(then)

    @rule(command=st.sampled_from(["grade", "autograde"]))
    def grade_by(self, command):
        is_broken = self.typo.exists()
        if command == "grade":
            self.office.grade(status=int(is_broken))
        elif command == "autograde":
            self.office.button("autograde", "*", succeeds=not is_broken)
        if command and not is_broken:
            for student in self.students.values():
                student.is_graded = True

    @rule(before_write=st.integers(0, 9), command=st.sampled_from(["grade", "autograde"]))
    def kill(self, before_write, command):
        """`kill -9`, just before one of the run's changes to what is stored."""
        if child := os.fork():
            os.waitpid(child, 0)
            return
        writes = iter(range(before_write))

        def count(event, arguments):
            is_a_change = event in ("os.rename", "os.remove") and HW in str(arguments[0])
            if is_a_change and next(writes, None) is None:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.addaudithook(count)
            self.office.grade("--force") if command == "grade" else self.grade_by(command)
        finally:
            os._exit(0)

    @rule(name=names, cell=st.sampled_from([QUESTION, TASK]), score=st.integers(1, 7))
    def mark_or_override(self, name, cell, score):
        """A marker reads the autograded notebook, however old it is."""
        if not self.office.autograded(name).exists():
            return
        cells = json.loads(self.office.autograded(name).read_bytes())["cells"]
        shown = cell.replace("check-", "answer-")
        read = next(one["source"] for one in cells if one["id"] == shown)
        comment = f"Worth {score}." if cell == QUESTION else None
        self.office.mark(name, HW, cell, score, comment)
        self.students[name].marks[cell] = score, read, comment

    @rule(hours=st.sampled_from([3, 1]))
    def extend(self, hours):
        with self.office.gradebook() as gradebook:
            gradebook.grant_extension(HW, "ada", hours=hours)
        self.students["ada"].extension = hours

    @rule(cell=st.sampled_from([TASK, QUESTION]), points=st.sampled_from([4, 0, 12]), then=then)
    def change_points(self, cell, points, then):
        self.points[cell] = points
        self.office.set_points(self.points)
        for student in self.students.values():
            student.is_graded &= cell == QUESTION
        self.grade_by(then)

    @rule(then=then)
    def break_or_mend_a_grader(self, then):
        self.typo.unlink() if self.typo.exists() else self.typo.write_text("def (")
        if self.typo.exists():
            self.office.grade("--force", status=1)
        else:
            self.grade_by(then)

    @rule(then=then)
    def delete_results(self, then):
        shutil.rmtree(self.office.root / "grovelab-results", ignore_errors=True)
        for student in self.students.values():
            student.is_graded = False
        self.grade_by(then)

    def predicted(self, student):
        """The points so far, the final mark, and the cells that wait for a person."""
        work, raw, waiting = student.work, OTHER_TASKS, set()
        if work.is_damaged:
            return None, None, None
        automatic = {TASK: self.points[TASK] * CODE[work.code], QUESTION: None}
        for cell, answer in ((TASK, work.code), (QUESTION, work.text)):
            score, read, _ = student.marks.get(cell, (None, answer, None))
            worth = self.points[cell]
            given = automatic[cell] if score is None else score
            if read != answer or (worth and (given is None or given > worth)):
                waiting.add(cell)
                given = automatic[cell] or 0
            raw += given if worth else 0
        penalty = 3 * (work.hours_late > student.extension)
        return raw, None if waiting else raw - penalty, waiting

    @invariant()
    def each_output_has_the_predicted_mark_or_none(self):
        scores, exported = self.office.scores(), self.office.export()
        for name, student in self.students.items():
            raw, final, _ = self.predicted(student)
            shown = number(exported[name]["raw_score"]), scores[name]
            assert shown == (raw, final) or (shown == (None, None) and not student.is_graded)
            if self.office.autograded(name).exists() and (
                self.reads_every_page or student.on_page != shown
            ):
                state = "No mark yet" if shown[0] is None else "so far provisional"
                words = state if shown[1] is None else rf" {round(shown[1], 2):g} of \d+ final"
                assert re.search(words, self.office.feedback(name))
                student.on_page = shown
        collected, _, _, final, _ = self.office.status()
        assert (collected, final) == (len(scores), sum(s is not None for s in scores.values()))

    @invariant()
    def no_persons_mark_or_comment_is_lost(self):
        with self.office.gradebook() as gradebook:
            for name, student in self.students.items():
                for cell, (score, _, comment) in student.marks.items():
                    assert gradebook.find_grade(cell, HW, HW, name).manual_score == score
                    if comment:
                        assert gradebook.find_comment(cell, HW, HW, name).comment == comment

    def teardown(self):
        """However the term went, one more grading gives every mark and the right flags."""
        if not self.has_begun:
            return
        self.typo.unlink(missing_ok=True)
        self.grade_by("grade")
        self.each_output_has_the_predicted_mark_or_none()
        for name, student in self.students.items():
            if student.work.is_damaged:
                assert name in self.office.flagged()
            else:
                assert self.office.to_mark(name) == self.predicted(student)[2]
                assert name not in self.office.flagged()


@pytest.mark.skipif(sys.platform != "linux", reason="the kill forks this process")
@pytest.mark.parametrize(
    ("terms", "steps"), [(1, 12), pytest.param(15, 30, marks=pytest.mark.slow)]
)
def test_any_term(office, tmp_path, terms, steps):
    office.set_due_date()
    (office.root / "three_points.py").write_text(PLUGIN)
    office.configure("c.AssignLatePenalties.plugin_class = 'three_points.ThreePoints'")
    office.set_points({QUESTION: 7, "question-edges": 0, "question-noise": 0})
    office.submit("ada", written=TEXTS[0])
    office.grade()
    office.mark("ada", HW, QUESTION, 5, "Good.")

    @seed(SEED)
    def new_term():
        shutil.rmtree(tmp_path / "term", ignore_errors=True)
        return Term(type(office)(shutil.copytree(office.root, tmp_path / "term")), terms > 1)

    run_state_machine_as_test(
        new_term,
        settings=settings(
            max_examples=terms,
            stateful_step_count=steps,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
