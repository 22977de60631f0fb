"""The demo's class, through the stock nbgrader cycle."""

import ast
import html
import json
import re

import pytest

from courses import SampleCourse, run
from grovelab.course.reference import Reference
from grovelab.course.rubrics import read_questions
from tools import samples

HW, COURSE = "hw1_trees", samples.COURSE
pytestmark = pytest.mark.xdist_group("cycle")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    course = SampleCourse(folder / "course")
    command = "python", "-m", "tools.demo", course.root
    course.printed = run(*command, cwd=folder, env={"PYTHONPATH": str(COURSE.root)}).stdout
    return course


def test_every_way_in_gives_the_same_marks(demo):
    marks = dict(re.findall(r"^  (\w+) +([\d.]+)  ", demo.printed, re.MULTILINE))
    assert (marks["right"], marks["endless_loop"], marks["blank"]) == ("80", "75", "0")
    assert 40 < float(marks["partly_right"]) < 75
    del marks["endless_loop"]
    for student, mark in marks.items():
        folder = demo.root / "submitted" / student / HW
        (scored,) = json.loads(demo.run("grovelab", "score", HW, folder, "--json").stdout)[
            "submissions"
        ]
        tested = demo.run("pytest", "autograder", "--submission", folder, check=False)
        assert scored["score"] == float(mark) and f": {mark} / 80" in tested.stdout
        assert tested.returncode == (student != "right")


def test_the_feedback_page_teaches(demo):
    (page,) = (demo.root / "students/partly_right" / HW).glob("feedback/*/*.html")
    text = visible(page)
    assert "A small call that fails" in text and "Likely cause" in text
    assert re.search(r"−9\s+Not attempted .*: feature_importances", text)
    assert "reference standing in for split_gain" in text


def visible(path):
    text = path.read_text("utf-8")
    if path.suffix == ".html":
        return html.unescape(re.sub("<[^>]*>", "", text))
    if path.suffix == ".ipynb":
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return text


def secrets(assignment):
    """Lines of the solution, the rubrics and the graders, long enough to be no coincidence."""
    functions = Reference(COURSE.solution(assignment)).functions.values()
    texts = [function.partition("BEGIN SOLUTION")[2] for function in functions]
    for question in read_questions(COURSE, assignment):
        texts += [question.source, *(line.text for line in question.lines)]
    for path in (COURSE.graders / assignment).glob("test_*.py"):
        texts += [
            ast.unparse(n)
            for n in ast.walk(ast.parse(path.read_text()))
            if isinstance(n, ast.Yield)
        ]
    lines = {line.strip(" -*()") for text in texts for line in text.split("\n")}
    return {line for line in lines if len(line) > 44} | {"BEGIN SOLUTION", "Model answer", "Rubric"}


def leaks(assignment, paths):
    texts = {path: visible(path) for path in paths}
    assert texts
    return [(p.name, line) for line in secrets(assignment) for p in texts if line in texts[p]]


@pytest.mark.parametrize("assignment", COURSE.assignments)
def test_no_stub_holds_a_secret(assignment):
    assert len(leaks(assignment, [COURSE.master(assignment)])) > 15
    public = [p for p in COURSE.kit.parent.rglob("*") if p.suffix in (".py", ".ipynb", ".md")]
    assert leaks(assignment, public) == []


def test_no_release_or_feedback_page_holds_a_secret(demo):
    released = [*(demo.root / "release").rglob("*"), *demo.root.glob("exchange/*/outbound/**/*")]
    assert leaks(HW, [path for path in released if path.is_file()]) == []
    # The other sample's own code is the reference's.
    for student in ("blank", "endless_loop", "right"):
        pages = (demo.root / "students" / student).rglob("*.html")
        own = "".join(samples.answers(HW, "loops").values())
        assert [leak for leak in leaks(HW, pages) if student == "blank" or leak[1] not in own] == []


def test_without_our_configuration_nothing_is_paid(course):
    name = "hw4_adaboost"
    course.hand_in("s1", name, samples.answers(name))
    (course.root / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'grovelab'")
    course.run("nbgrader", "autograde", name, env={"PYTHONPATH": str(COURSE.kit.parent)})
    with course.gradebook() as gradebook:
        assert gradebook.find_submission(name, "s1").score == 0
    assert (
        "nbgrader_config.py" in (course.root / "autograded/s1" / name / f"{name}.ipynb").read_text()
    )
