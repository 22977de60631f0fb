"""A rubric is read from the lesson as lines to tick, or `build` says what is wrong with it."""

import json
import re

import pytest

from editions import first_edition_course
from grovelab.authoring.build import build, generate
from grovelab.course.layout import Course
from grovelab.course.rubrics import Line, questions_in, read_questions
from grovelab.errors import GrovelabError
from grovelab.installing.upgrade import upgrade
from tools import samples

HW = "hw4_adaboost"
QUESTION = """
<!-- #region question="why" points={points} -->
Why $x$?

### BEGIN SOLUTION
**Model answer.** Because.

{rubric}
### END SOLUTION
<!-- #endregion -->
"""


@pytest.fixture(scope="module")
def with_rubric(new_course):
    course = Course(new_course().root)
    lesson = course.lesson(HW).read_text()

    def write(rubric, points=3, heading="**Rubric.**\n"):
        course.lesson(HW).write_text(
            lesson + QUESTION.format(rubric=heading + rubric, points=points)
        )
        return course

    return write


def last_question(course):
    return questions_in(json.loads(generate(course, HW)[course.master(HW)]))[-1]


def test_a_question_is_read_whole(with_rubric):
    why = last_question(with_rubric("- 0.5: one. {#a}\n- 2.5: two\n  lines. {#b}\n\nBe kind."))
    assert (why.name, why.cell, why.points) == ("why", "question-why", 3)
    assert (why.prompt, why.model_answer, why.notes) == ("Why $x$?", "Because.", "Be kind.")
    assert why.lines == (Line("a", "one.", 0.5), Line("b", "two lines.", 2.5))
    assert why.rubric == "- 0.5: one.\n- 2.5: two lines.\n\nBe kind."


def test_a_line_with_no_name_keeps_its_id_when_its_worth_and_place_change(with_rubric):
    one, two = last_question(with_rubric("- 1: one.\n- 2: two.")).lines
    after = last_question(with_rubric("- 1: two.\n- 2: one.")).lines
    assert one.id != two.id and after == (Line(two.id, "two.", 1), Line(one.id, "one.", 2))


def test_tenths_add_up(with_rubric):
    assert len(last_question(with_rubric("- 0.1: a {#a}\n- 0.2: b {#b}", points=0.3)).lines) == 2


@pytest.mark.parametrize(
    ("rubric", "cause"),
    [
        ("- 1: a {#a}\n- 3: b {#b}", "add up to 4 (1 + 3), but the question has points=3"),
        ("- 1: a {#a}\n- 2: b {#a}", "'a' is there twice"),
        ("- 1: a {#a}\n- 2: b", "'2: b' must end with one name"),
        ("- 1: a {#a}\n- two: b {#b}", "'two: b {#b}' must start with its worth"),
        ("- 4: a {#a}\n- -1: b {#b}", "must start with its worth"),
        ("- 3: a line that\nruns on {#a}", "{#a} is in no line"),
        ("\n".join(f"- 0.3: a {{#a{n}}}" for n in range(10)), "10 lines, but only 9"),
    ],
)
def test_build_refuses_a_rubric_and_names_the_cause(with_rubric, rubric, cause):
    course = with_rubric(rubric)
    with pytest.raises(GrovelabError, match=f"{HW}.md: in the rubric of why, .*{re.escape(cause)}"):
        build(course, [HW], check=False, force=False)
    assert len(read_questions(course, HW)) == 3


def test_named_lines_need_the_heading(with_rubric):
    with pytest.raises(GrovelabError, match="under the heading"):
        build(with_rubric("- 3: a {#a}", heading=""), [HW], check=True, force=False)


def test_a_question_that_is_left_out_keeps_its_rubric_as_text(with_rubric):
    why = last_question(with_rubric("- 3: a {#a}", points=0))
    assert (why.lines, why.notes, why.fault) == ((), "- 3: a", "")


def test_the_manuals_example_is_sound(with_rubric):
    manual = (samples.COURSE.root / "docs/authoring.md").read_text()
    rubric = re.search(r"(?s)\*\*Rubric\.\*\*\n(.*?)\n### END", manual)[1]
    assert [line.id for line in last_question(with_rubric(rubric)).lines] == ["refines", "no-worse"]


def test_a_released_course_keeps_its_own_points_and_rubrics(tmp_path):
    course = first_edition_course(tmp_path / "course")
    prose = "Up to 4 for the proof.\n- style counts\n- 9: never"
    edits = {
        HW: [('"half" points=6', '"half" points=4'), ('"edges" points=7', '"edges" points=0')],
        "hw2_pruning": [("- 1: a rule that makes the first split.", prose)],
    }
    for name, changes in edits.items():
        text = course.lesson(name).read_text()
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        course.lesson(name).write_text(text)

    upgraded = upgrade(course)
    assert upgraded.is_buildable
    assert any("rubric of half cannot be ticked" in remark for remark in upgraded.remarks)
    assert build(course, list(edits), check=True, force=False) == []
    half, edges, noise = read_questions(course, HW)
    assert (half.points, half.lines, edges.lines) == (4, (), ())
    assert "it can return later" in half.notes and noise.lines[0].id == "ratio"
    free_leaves, _, xor = read_questions(course, "hw2_pruning")
    assert len(free_leaves.lines) == 4 and not xor.lines and prose in xor.notes
