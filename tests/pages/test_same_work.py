"""The same work in the report of a class that was graded for real."""

import csv
import json
import shutil

import pytest
from bs4 import BeautifulSoup

from editions import first_edition_course
from grovelab.classroom.room import Classroom
from grovelab.course.layout import Course
from grovelab.pages.report import write_report
from grovelab.samework.finding import find_same_work
from tools import samples

HW = "hw4_adaboost"
ANSWER = (
    "Whenever the vote gets a flipped row wrong <img src=x> its weight goes up again, so after a "
    "while the stumps spend nearly all their effort on rows that nobody could predict, and the "
    "test error creeps back up although the training loss keeps falling."
)
PRINTED = " ".join(reversed(ANSWER.split()))


def paste_an_experiment(folder):
    path = folder / f"{HW}.ipynb"
    notebook = json.loads(path.read_bytes())
    experiment = next(c for c in notebook["cells"] if "".join(c["source"]).startswith("lab."))
    experiment["outputs"] = [{"output_type": "stream", "name": "stdout", "text": PRINTED}]
    samples.save(notebook, path)


@pytest.fixture(scope="module")
def graded(new_course):
    course, loops = new_course(), samples.answers(HW, "loops")
    course.hand_in("source", HW, loops)
    folder = course.hand_in("script", HW, {})
    copy = "\n\n".join(map(samples.disguised, loops.values()))
    (folder / f"{HW}.py").write_text(copy.replace("weighted_error", "how_wrong"))
    shutil.copy(Course(course.root).master(HW), course.hand_in("master", HW, {}))
    course.hand_in("=writer", HW, {}, ANSWER)
    course.hand_in("reader", HW, {}, f"I think so. {ANSWER}")
    for style in ("beginner", "vectorised"):
        paste_an_experiment(course.hand_in(style, HW, samples.answers(HW, style), PRINTED))
    course.run("grovelab", "grade", HW, "--jobs", "1")
    return course


def report(course):
    page, sheet = write_report(Classroom.open(Course(course.root)), HW)
    with sheet.open(encoding="utf-8-sig") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    return BeautifulSoup(page.read_bytes(), "html.parser"), rows


def test_the_sheet_names_whose_work_it_is_and_no_mark_moves(graded):
    gradebook = (graded.root / "gradebook.db").read_bytes()
    _, rows = report(graded)
    assert {student: row["same_work_as"] for student, row in rows.items()} == {
        "'=writer": "reader",
        "beginner": "",
        "master": "(model answer); (reference solution)",
        "reader": "'=writer",
        "script": "source",
        "source": "script",
        "vectorised": "",
    }
    assert rows["master"]["raw_score"] == rows["script"]["raw_score"] == "80"
    assert (graded.root / "gradebook.db").read_bytes() == gradebook


def test_the_page_shows_the_evidence_side_by_side(graded):
    page, _ = report(graded)
    groups = {group.b.text: group for group in page.select(".group")}
    assert list(groups) == ["master", "script, source", "=writer, reader"]
    captions = {caption.text.strip() for caption in groups["master"].select("figcaption")}
    assert captions == {"The reference solution", "The model answer", "master"}
    copy, source = groups["script, source"].select(".sides")[1].select("pre")
    assert "def how_wrong(my_stump" in copy.text and "def weighted_error(stump" in source.text
    assert {mark.text for mark in groups["=writer, reader"].select("mark")} == {ANSWER[:-1]}
    link = page.select_one(".student a[href^='#group']")
    assert page.select_one(link["href"]).parent is groups["=writer, reader"]


def test_no_students_page_tells_of_it(graded):
    report(graded)
    graded.run("grovelab", "feedback", HW)
    page = (graded.root / "feedback" / "reader" / HW / f"{HW}.html").read_text("utf-8")
    assert "I think so." in page
    assert "=writer" not in page and "same work" not in page.lower()


def test_a_lost_notebook_is_named_and_replaced_work_is_not_compared(graded, tmp_path):
    course = type(graded)(shutil.copytree(graded.root, tmp_path / "course"))
    notebook = course.root / "autograded" / "source" / HW / f"{HW}.ipynb"
    notebook.unlink()
    notebook.write_text('{"cells": [')
    course.hand_in("reader", HW, {}, "Mine, this time.", at="2030-01-10 13:00:00 UTC")
    page, rows = report(course)
    assert [student for student, row in rows.items() if row["same_work_as"]] == ["master"]
    assert page.select_one("#same-work .notice + .who").text.strip() == "source"


def test_a_class_large_enough_for_several_processes_gives_the_same_groups(graded):
    def notebook(student):
        return graded.root / "autograded" / student / HW / f"{HW}.ipynb"

    crowd = {f"s{n:03}": notebook("source") for n in range(100)}
    notebooks = crowd | {student: notebook(student) for student in ("beginner", "master")}
    found = find_same_work(samples.COURSE, HW, samples.COURSE.points(HW), notebooks)
    assert [group.students for group in found.groups] == [["master"], list(crowd)]


def test_notebooks_that_the_first_edition_graded_are_compared(tmp_path):
    old = first_edition_course(tmp_path / "course").root / "autograded"
    notebooks = {folder.name: folder / HW / f"{HW}.ipynb" for folder in old.iterdir()}
    found = find_same_work(samples.COURSE, HW, samples.COURSE.points(HW), notebooks)
    assert found.not_compared == []
    assert {"marked", "unmarked"} <= set(found.groups[0].students)
