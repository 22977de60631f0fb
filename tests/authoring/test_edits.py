"""The edits that docs/authoring.md describes, made as it says."""

import json
import re

import pytest

from grovelab.authoring.build import build
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from slips import slip
from tools import samples

HW = "hw4_adaboost"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_master_edited_by_hand_is_never_lost(course):
    parts = Course(course.root)
    edit(parts.master(HW), "Glossary", "My own heading")
    with pytest.raises(GrovelabError, match="was edited"):
        build(parts, [HW], check=False, force=False)
    assert build(parts, [HW], check=True, force=False) == [parts.master(HW)]
    build(parts, [HW], check=False, force=True)
    (kept,) = (course.root / "source").glob("*.edited-*.ipynb")
    assert "My own heading" in kept.read_text()
    assert "My own heading" not in parts.master(HW).read_text()


def test_changing_points_and_leaving_a_task_out(course):
    lesson = Course(course.root).lesson(HW)
    edit(lesson, 'task="margins" points=10', 'task="margins" points=2.5')
    edit(lesson, 'task="stump_weight" points=8', 'task="stump_weight" given=true')
    course.run("grovelab", "build", HW)
    course.run("nbgrader", "generate_assignment", HW, "--force")
    released = (course.root / "release" / HW / f"{HW}.ipynb").read_text()
    assert "`margins`, 2.5 points" in released and "`stump_weight`, not graded" in released
    assert "5 functions to write (64.5 points)" in released
    course.hand_in("s1", HW, samples.answers(HW))
    assert "of 64.5: 64.5" in course.run("grovelab", "grade", HW).stdout

    # After collection a task can only be made worth nothing.
    edit(lesson, 'task="reweight" points=10', 'task="reweight" points=0')
    course.run("grovelab", "build", HW)
    course.run("nbgrader", "generate_assignment", HW, "--force")
    assert "s1: 64.5 -> 54.5" in course.run("grovelab", "grade", HW).stdout


def test_adding_a_task_as_the_docs_say(course):
    page = (samples.COURSE.root / "docs" / "authoring.md").read_text()
    additions = re.findall(r"`([\w/]+\.(?:py|md))`:\n\n(`{3,4})\w+\n(.*?)\n\2\n", page, re.DOTALL)
    assert [path.split("/")[0] for path, *_ in additions] == [
        *("solutions", "source", "autograder", "autograder")
    ]
    for path, _, text in additions:
        with (course.root / path).open("a") as file:
            file.write(f"\n\n{text}\n")
    course.run("grovelab", "build")
    parts = Course(course.root)
    wrong = course.root / "wrong.py"
    wrong.write_text(
        "def error_share(y, predictions, weights): return weights[y != predictions].sum()"
    )
    done = course.run("grovelab", "score", HW, parts.solution(HW), wrong, "--json")
    reference, mistaken = json.loads(done.stdout)["submissions"]
    assert reference["score"] == reference["max_score"] == 85
    assert "total weight" in mistaken["tasks"]["error_share"]["mistake"]
    assert "def error_share" in parts.stub(HW, ".py").read_text()


def test_a_grader_may_be_a_plain_pytest_test(course):
    page = (samples.COURSE.root / "docs" / "authoring.md").read_text()
    (test,) = [
        code for code in re.findall("```python\n(.*?)```", page, re.S) if "mark.task" in code
    ]
    (course.root / "autograder/graders" / HW / "test_plain.py").write_text(test)
    wrong = course.root / "wrong.py"
    wrong.write_text("def stump_weight(error): return error")
    done = course.run("grovelab", "score", HW, Course(course.root).solution(HW), wrong)
    assert ": 80 / 80" in done.stdout and done.stdout.count("failed:   Opposite errors") == 1

    # Only a plain test objects to this, so its call cannot be judged again to find a cause.
    (course.root / "autograder/graders" / HW / "test_plain.py").write_text(
        test.partition("    error = ")[0] + "    assert student.stump_weight(0.5) == 0\n"
    )
    wrong.write_text(slip(HW, "stump_weight", "return 0.5", "return 1e-9 + 0.5")["stump_weight"])
    said = course.run("grovelab", "score", HW, wrong).stdout
    assert said.count("failed:   ") == 1 and "Likely cause" not in said
