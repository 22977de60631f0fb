"""`grovelab report` on a small class, graded for real."""

import csv
import io
import stat

import pytest
from bs4 import BeautifulSoup

from grovelab.classroom.room import Classroom
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from grovelab.pages.report import write_report
from tools import samples

HW = "hw4_adaboost"
MARKUP = "<img src=x onerror=alert(1)>"
MISTAKE = next(mistake for mistake in samples.mistakes(HW) if mistake.task == "margins")
HINT = MISTAKE.hint.replace("`", "")


@pytest.fixture(scope="module")
def reported(new_course):
    course, right = new_course(), samples.answers(HW)
    mistaken = right | samples.mistaken_answer(HW, MISTAKE)
    raising = f"def stump_weight(error):\n    raise ValueError({MARKUP!r})"
    course.hand_in("right", HW, right, "An answer.")
    course.hand_in("mistaken", HW, mistaken, "An answer.")
    course.hand_in("late", HW, mistaken, at="2030-01-11 02:00:00 UTC")
    course.hand_in("raising", HW, {"stump_weight": raising})
    course.hand_in("resubmitted", HW, {})
    (course.hand_in("damaged", HW, {}) / f"{HW}.ipynb").write_text('{"cells": [')
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    course.run("grovelab", "grade", HW, "--jobs", "1")
    course.hand_in("resubmitted", HW, right, at="2030-01-10 13:00:00 UTC")
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(HW, duedate="2030-01-11 00:00:00 UTC")
        gradebook.add_student("absent", last_name="가나", first_name='다, "라"')
        gradebook.update_or_create_student("raising", last_name="=1+1", first_name=MARKUP)
        gradebook.update_or_create_student("late", last_name="\u202eabc")
        for grade in gradebook.find_submission_notebook(HW, HW, "right").grades:
            if grade.name.startswith("question-"):
                grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        gradebook.find_grade("check-margins", HW, HW, "mistaken").manual_score = 9.25
        gradebook.db.commit()
    assert f"{HW}.html" in course.run("grovelab", "report", "hw4").stdout
    return course.root / "reports"


@pytest.fixture(scope="module")
def page(reported):
    return BeautifulSoup((reported / f"{HW}.html").read_bytes(), "html.parser")


@pytest.fixture(scope="module")
def rows(reported):
    text = (reported / f"{HW}.csv").read_bytes().decode("utf-8-sig")
    return {row["student_id"]: row for row in csv.DictReader(io.StringIO(text, newline=""))}


def words(element):
    return " ".join(element.get_text().split())


def detail(page, student):
    return next(row for row in page.select(".student") if row.bdi.text == student)


def test_the_sheet_has_each_mark_that_counts(rows):
    assert {name: row["status"] for name, row in rows.items()} == {
        "absent": "not submitted",
        "damaged": "no mark",
        "late": "marked",
        "mistaken": "provisional",
        "raising": "marked",
        "resubmitted": "no mark",
        "right": "marked",
    }
    for task, points in samples.COURSE.points(HW).items():
        assert float(rows["right"][task]) == points
    assert rows["right"]["score"] == rows["right"]["max_score"] == "100"
    assert rows["mistaken"]["margins"] == "9.25"
    assert rows["mistaken"]["raw_score"] and not rows["mistaken"]["score"]
    assert rows["late"]["late_submission_penalty"] == rows["late"]["raw_score"] != "0"
    assert rows["late"]["score"] == "0"


def test_no_mark_is_blank_and_only_an_earned_zero_is_zero(rows):
    marks = [*samples.COURSE.points(HW), "question-half", "raw_score", "score"]
    for student in ("absent", "damaged", "resubmitted"):
        assert {rows[student][column] for column in marks} == {""}
    assert {rows["raising"][column] for column in marks} == {"0"}
    assert rows["mistaken"]["question-half"] == ""
    assert "newer submission" in rows["resubmitted"]["attention"]


def test_the_sheet_is_safe_and_legible_in_excel(reported, rows):
    assert (reported / f"{HW}.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent_id,")
    assert (rows["absent"]["last_name"], rows["absent"]["first_name"]) == ("가나", '다, "라"')
    assert rows["raising"]["last_name"] == "'=1+1"


def test_the_figures_leave_out_those_with_no_mark(page):
    assert words(page.select_one(".tiles li")) == "4 of 7 have a mark"
    assert sum(int(size.contents[0]) for size in page.select(".histogram .size")) == 4
    margins = next(row for row in page.select("#tasks tbody tr") if row.code.text == "margins")
    rate, _, failed, not_attempted, _, checks = map(words, margins.select("td"))
    assert (rate, failed, not_attempted) == ("25%", "2", "1")
    assert checks.startswith("2 ")


def test_a_mistake_is_named_with_links_to_those_who_made_it(page):
    mistake, observed = page.select(".mistakes li")
    assert "stump_weight: it raises ValueError" in words(observed)
    assert f"margins: {HINT}" in words(mistake)
    opened = [page.select_one(link["href"]).parent.bdi.text for link in mistake.select("a")]
    assert opened == ["late", "mistaken"]


def test_it_says_who_needs_a_person_and_why(page):
    why = {words(who): words(who.find_next("dd")) for who in page.select("#attention dt")}
    assert why["damaged"].startswith(f"no mark {HW}.ipynb is damaged")
    assert why["resubmitted"].startswith("no mark A newer submission")
    assert why['absent 가나, 다, "라"'] == "Handed nothing in."
    assert {link.text for link in page.select("#written a")} == {"mistaken"}


def test_a_students_detail_explains_the_mark(page):
    assert "9.25 / 10, set by hand" in words(detail(page, "mistaken"))
    assert f"Likely cause: {HINT}" in words(detail(page, "mistaken"))
    assert "Late by 2 h" in words(detail(page, "late"))
    assert not detail(page, "resubmitted").select("dl")


def test_the_page_stands_alone_and_students_text_stays_text(page):
    assert f"ValueError: {MARKUP}" in words(detail(page, "raising"))
    assert f"=1+1, {MARKUP}" in words(detail(page, "raising"))
    assert "\u202e" not in page.text
    assert len(page.select("script")) == 1
    assert not page.select("link, [src], [href]:not([href^='#'])")


def test_other_users_cannot_read_the_reports(reported):
    assert stat.S_IMODE(reported.stat().st_mode) == 0o700


def test_each_step_that_is_missing_is_named(course):
    room = Classroom.open(Course(course.root))
    with pytest.raises(GrovelabError, match="nbgrader generate_assignment hw2_pruning"):
        write_report(room, "hw2_pruning")
    with pytest.raises(GrovelabError, match=f"nbgrader collect {HW}"):
        write_report(room, HW)
    course.hand_in("s01", HW, {})
    text = write_report(room, HW)[0].read_text("utf-8")
    assert "Nobody has a mark yet" in text
    assert f"run <code>grovelab grade {HW}</code>" in text


def test_a_report_that_cannot_be_written_says_so(course):
    course.hand_in("s01", HW, {})
    (course.root / "reports").write_text("mine")
    done = course.run("grovelab", "report", HW, check=False)
    assert done.returncode == 1 and done.stderr.startswith("Error: ") and "reports" in done.stderr
    assert (course.root / "reports").read_text() == "mine"
