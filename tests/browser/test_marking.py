"""Markers at the marking page, by keyboard alone."""

import re
import shutil
import socket
import sqlite3
from contextlib import closing, contextmanager

import pytest
from bs4 import BeautifulSoup

from benchmarks.servers import serving
from classroom.conftest import new_office  # noqa: F401
from classroom.office import HW
from marking.markers import SWAP_WORTHS, MarkingOffice, cell_named
from tools import samples

pytestmark = pytest.mark.browser

PAGE = f"grovelab/mark/{HW}"
WORTHS = {"1": 1, "2": 2, "3": 1, "4": 1, "5": 1}
HOSTILE = '<img src=x onerror="document.title=1"></script> {{ 7*7 }} [go](javascript:x) x<t'
# Each answer says which keys it deserves. The last three are identical.
KEYS = {f"pupil{n:02}": "".join(k for k in WORTHS if n >> int(k) - 1 & 1) or "0" for n in range(28)}
KEYS |= dict.fromkeys(["pupil28", "pupil29"], KEYS["pupil27"])


@pytest.fixture(scope="module")
def graded(new_office):  # noqa: F811
    office = new_office()
    for student, keys in KEYS.items():

        def write(cells, keys=keys):
            cell_named(cells, "question-half")["source"] = f"Press {keys}. $\\sqrt{{x}}$ {HOSTILE}"

        office.submit(student, written=None, edit=write)
    office.grade()
    return office


@pytest.fixture
def office(graded, tmp_path):
    return MarkingOffice(shutil.copytree(graded.root, tmp_path / "course"))


def mark_command(office, account="tess", *options, port=0):
    return serving(
        office.root, "grovelab", "mark", HW, "--", *options, port=port, env={"LOGNAME": account}
    )


@contextmanager
def gradebook_locked(office):
    with closing(sqlite3.connect(office.root / "gradebook.db", timeout=60)) as db:
        db.execute("BEGIN EXCLUSIVE")
        yield


class Marker:
    def __init__(self, page, server):
        from playwright.sync_api import expect

        self.page, self._expect, self.faults, self.replies = page, expect, [], []
        page.set_viewport_size({"width": 1280, "height": 800})
        page.on("pageerror", self.faults.append)
        page.on("request", lambda r: r.url.startswith(server.url) or self.faults.append(r.url))
        page.on("response", lambda r: "/deal?" in r.url and self.replies.append(r))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(server.link(PAGE))

    def expect(self, selector):
        return self._expect(self.page.locator(selector))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def asked_keys(self):
        """Those of the answer that is shown. None if there are no more for this marker."""
        self.expect("#label").to_have_text(re.compile("^(Answer|Every|No more)"))
        found = re.match(r"Press (\d+)", self.page.inner_text("#answer").strip())
        return found and found[1]

    def student(self):
        return next(student for student, keys in KEYS.items() if keys == self.asked_keys())

    def comment(self, text):
        self.press("c")
        self.page.keyboard.type(text)
        self.press("Escape")

    def open_from_the_list(self, words):
        self.press("l")
        self.page.keyboard.type(words)
        self.expect("#listed").to_contain_text("answer")
        self.press("Enter")
        self.expect("#form").not_to_have_attribute("disabled", "")

    def saved(self):
        self.expect("#saving").to_have_text("All saved")


def test_two_markers_mark_a_class_and_everything_agrees(office, new_page, photograph):
    given = {}
    with (
        mark_command(office, "tess") as one,
        mark_command(office, "uma", "--ServerApp.base_url=/user/uma/") as two,
    ):
        markers = {"tess": Marker(new_page(), one), "uma": Marker(new_page(), two)}
        tess = markers["tess"]
        tess.expect("#answer").to_contain_text(HOSTILE)
        tess.expect("#answer math").to_be_visible()
        tess.expect("#answer img, #answer a").to_have_count(0)
        for part in ("#answer", "#lines li:last-child", "#comment", "#save"):
            tess.expect(part).to_be_in_viewport(ratio=1)
        photograph(tess.page, "first")
        while len(given) < 28:
            for name, marker in markers.items():
                if keys := marker.asked_keys():
                    assert keys not in given and "pupil" not in marker.page.content()
                    given[keys] = name
                    marker.press(*keys)
                    marker.comment(f"For {keys}, x<t.")
                    marker.press("Enter")
        for marker in markers.values():
            marker.expect("#label").to_have_text("Every answer to half is marked")
            assert not marker.faults and marker.page.title() == f"Marking {HW}"
            assert marker.replies and not any("pupil" in r.text() for r in marker.replies)
    assert min(list(given.values()).count(name) for name in markers) >= 10

    points = {student: sum(WORTHS.get(key, 0) for key in keys) for student, keys in KEYS.items()}

    def assert_all_agree():
        assert office.scores() == {student: 80 + score for student, score in points.items()}
        office.grovelab("feedback", HW)
        for student, keys in KEYS.items():
            assert office.in_formgrader(student) == (points[student], f"For {keys}, x<t.")
            page = (office.root / "feedback" / student / HW / f"{HW}.html").read_text("utf-8")
            words = " ".join(BeautifulSoup(page, "html.parser").get_text().split())
            assert f"For {keys}, x<t." in words and f"{80 + points[student]} of 100" in words
            assert not re.search(r"nor can its mirror|\b(tess|uma)\b", page)

    assert_all_agree()
    office.grade("--force")
    assert_all_agree()
    extension = "--ServerApp.jpserver_extensions=grovelab.marking.extension=True"
    with serving(office.root, "jupyter-server", extension) as server:
        marker = Marker(new_page(), server)
        assert marker.asked_keys() is None
        marker.press("n", "l")
        marker.expect("#listing tbody tr").to_have_count(30)
        for row in marker.page.locator("#listing tbody tr").all_inner_texts():
            student, _, lines, score, name, _ = row.split("\t")
            keys = KEYS[student]
            assert (lines.replace(" ", "") or "0", name) == (keys, given[keys])
            assert float(score) == points[student]
        page = marker.page
        page.goto(f"{server.url}formgrader/submissions/{office.answer('pupil07').id}/")
        marker.expect("input#question-half").to_have_value(str(points["pupil07"]))
        marker.expect("textarea#question-half-comment").to_have_value("For 123, x<t.")


def test_typing_adjusting_going_back_and_looking_over(office, new_page):
    with mark_command(office) as server:
        marker = Marker(new_page(), server)
        page, first = marker.page, marker.student()
        marker.press("Enter")
        marker.expect("#objection").to_contain_text("press 0")
        marker.press("p", "7", "Enter")
        marker.expect("#objection").to_contain_text("from 0 to 6")
        marker.press("Escape", "2", "3", "-", "c")
        page.keyboard.type("1 a0 ")
        page.context.new_cdp_session(page).send(
            "Input.imeSetComposition", {"text": "좋", "selectionStart": 1, "selectionEnd": 1}
        )
        marker.press("Control+Enter")  # which only ends the syllable
        marker.expect("#points").to_have_value("2.5")
        page.keyboard.insert_text("좋")
        marker.press("Control+Enter")
        marker.saved()
        assert office.in_formgrader(first) == (2.5, "1 a0 좋")

        second = marker.student()
        marker.expect("#offers").to_contain_text("1 a0 좋")
        page.dispatch_event("#answer", "keydown", {"key": "ㅁ", "code": "KeyA"})
        marker.press("c", "a", "ArrowDown", "Enter")
        marker.expect("#comment").to_be_focused()
        marker.press("Control+Enter")
        third = marker.student()
        marker.press("s", "ArrowLeft", "ArrowLeft")
        marker.expect("#points").to_have_value("2.5")
        marker.press("4", "ArrowRight")
        marker.expect("#objection").to_contain_text("You have changed this mark")
        marker.press("d", "1", "Enter", "Enter")
        assert marker.student() == third
        marker.press("Enter")
        marker.saved()
        assert office.in_formgrader(first) == (3.5, "1 a0 좋")
        assert office.in_formgrader(second) == office.in_formgrader(third) == (6, "1 a0 좋")

        office.reword_rubric(SWAP_WORTHS)
        marker.press("ArrowRight")
        marker.expect("#lines li:first-child b").to_have_text("2")
        marker.press("n")
        marker.open_from_the_list("pupil29")
        marker.expect("#twins").to_contain_text("2 identical answers")
        marker.press("i", "1", "Enter", "n")
        marker.saved()
        marker.expect("#names").to_have_attribute("aria-pressed", "false")
        assert "pupil" not in page.content() and not marker.faults
        assert office.answer("pupil29").score == 2 != office.answer("pupil28").score


def test_two_people_share_one_server_and_skip_to_each_other(office, new_page):
    with office.gradebook() as gradebook:
        for student in list(KEYS)[2:]:
            gradebook.find_grade("question-half", HW, HW, student).manual_score = 1
        gradebook.db.commit()
    with mark_command(office) as server:
        first = Marker(new_page(), server)
        skipped = first.student()
        first.page.click("#marker")
        first.page.keyboard.type("Ada 1")
        first.press("Enter")
        first.expect("#marker").to_have_text("Marking as Ada 1")
        second = Marker(new_page(), server)
        second.expect("#answer").to_contain_text("has 2 answers open")
        first.press("ArrowRight")
        kept = first.student()
        first.press("a", "Enter")
        second.expect("#label").to_contain_text("Answer #")
        assert second.student() == skipped
        second.page.goto("about:blank")
        first.expect("#answer").to_contain_text("You skipped some")
        first.press("r")
        first.expect("#label").to_contain_text("Answer #")
        assert first.student() == skipped
    assert office.answer(kept).marker == "Ada 1 (tess)" and not first.faults


def test_a_save_that_conflicts_or_fails_loses_nothing(office, new_page, photograph):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with mark_command(office, port=port) as server:
        marker = Marker(new_page(), server)
        first = marker.student()
        office.mark(first, HW, "question-half", 1, "Theirs.")
        marker.press("2")
        marker.comment("Mine.")
        marker.press("Enter")
        marker.expect("#unsaved").to_contain_text("Not saved: 1 mark.")
        assert office.in_formgrader(first) == (1, "Theirs.")
        marker.press("u")
        marker.expect("#notices").to_contain_text("1 point from the formgrader: “Theirs.”")
        marker.expect("#comment").to_have_value("Mine.")
        photograph(marker.page, "conflict")
        marker.press("Enter")
        marker.saved()
        assert office.in_formgrader(first) == (2, "Mine.")
        assert office.answer(first).cell.note.earlier[0].comment == "Theirs."

        second = marker.student()
        office.submit(second, written="Press 1, now that it is mended.")
        office.grade(f"--student={second}")
        marker.press("a", "Enter")
        marker.expect("#unsaved").to_contain_text("The answer has changed")
        marker.press("u")
        marker.expect("#answer").to_contain_text("mended")
        marker.press("d")
        marker.expect("#points").to_have_value("")
        assert office.in_formgrader(second) == (None, None)
    marker.press("2", "Enter", "ArrowLeft", "2", "1", "Enter")
    marker.expect("#trouble").to_contain_text(f"--port {port}. Not saved yet: 2 marks")
    photograph(marker.page, "failure")
    with mark_command(office, port=port) as server:
        marker.page.goto(server.link(PAGE))
        marker.saved()
    assert office.in_formgrader(second) == (1, None) and not marker.faults


def test_keys_never_reach_what_they_were_not_meant_for(office, new_page):
    with mark_command(office) as server:
        marker = Marker(new_page(), server)
        page = marker.page
        marker.student()
        with gradebook_locked(office):  # so that the list's rows are late
            marker.press("l", "a", "Enter")
            marker.expect("#search").to_have_value("a")
            marker.press("Backspace", "Escape")
        marker.expect("#answer").to_be_focused()

        marker.open_from_the_list("")
        second = marker.student()
        with gradebook_locked(office):
            marker.press("1", "Enter", "2", "Enter")
        marker.saved()
        marker.expect("#points").to_have_value("")
        assert office.in_formgrader(second) == (1, None)
        marker.press("Escape")

        skipped = marker.student()
        marker.press("a", "ArrowRight")
        office.mark(skipped, HW, "question-half", 2)
        marker.open_from_the_list(office.answer(skipped).id[:6])
        marker.expect("#points").to_have_value("2")

        marker.open_from_the_list(office.answer(second).id[:6])
        with gradebook_locked(office):  # so that the page hears of the rubric only in mid-comment
            marker.press("Escape", "c")
            office.reword_rubric(SWAP_WORTHS)
            page.keyboard.type("Good ")
        marker.expect("#objection").to_contain_text("The rubric has just changed")
        marker.expect("#given").to_contain_text("2 points from tess")
        page.keyboard.type("and clear.")
        marker.press("Control+Enter")
        marker.saved()
        assert office.in_formgrader(second) == (2, "Good and clear.") and not marker.faults


def test_identical_answers_that_were_refused_together_are_saved_together(office, new_page):
    twins = ["pupil27", "pupil28", "pupil29"]
    with mark_command(office) as server:
        marker = Marker(new_page(), server)
        marker.student()
        marker.open_from_the_list(office.answer(twins[0]).id[:6])
        for student in twins:
            office.mark(student, HW, "question-half", 1)
        marker.press("a", "Enter")
        marker.expect("#unsaved").to_contain_text("Not saved: 3 marks.")
        marker.press("u")
        marker.expect("#notices").to_contain_text("Discard mine")
        marker.press("Enter")
        marker.saved()
    assert [office.answer(student).score for student in twins] == [6, 6, 6]


def test_every_rubric_is_wholly_in_view(office, new_page):
    for name in set(samples.COURSE.assignments) - {HW}:
        office.run("nbgrader", "generate_assignment", name)
    with mark_command(office) as server:
        marker = Marker(new_page(), server)
        for name in samples.COURSE.assignments:
            marker.page.goto(server.link(f"grovelab/mark/{name}"))
            marker.expect("#questions button").to_have_count(3)
            for _ in range(3):
                for part in ("#lines", "#notes", "#prompt", "#comment", "#save"):
                    marker.expect(part).to_be_in_viewport(ratio=1)
                marker.press("]")
