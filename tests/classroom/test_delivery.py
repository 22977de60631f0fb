"""Feedback through the exchange, to students who have only stock nbgrader."""

import getpass
import io
import json
import logging
import os
import shutil
import unicodedata
import zipfile

import pytest
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default
from traitlets.config import Config

from classroom.office import HW, QUESTIONS
from tools import samples

NOTEBOOK = json.dumps(samples.notebook(HW, {}, "Because.")).encode()
SCRIPT = (samples.COURSE.kit.parent / f"{HW}.py").read_bytes()
USUAL = {f"{HW}.ipynb": NOTEBOOK}
SECRET = "submission_secret.txt"
ME = getpass.getuser()


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class Student:
    def __init__(self, office, id, home=None):
        self.id, self._exchange = id, office.root / "exchange"
        self._home = office.root.parent / "homes" / (home or id)

    def _command(self, kind, **options):
        settings = {"root": self._exchange, "cache": self._home / "cache"}
        settings["assignment_dir"] = self._home
        config = Config({"Exchange": {name: str(path) for name, path in settings.items()}})
        folders = CourseDirectory(course_id="grovelab", assignment_id=HW, student_id=self.id)
        # It would log a name that is not UTF-8, which stops pytest-xdist.
        log = logging.Logger("student", logging.CRITICAL)
        return kind(folders, Authenticator(), config=config, log=log, **options).start()

    def submit(self, files):
        shutil.rmtree(self._home / HW, ignore_errors=True)
        for name, data in files.items():
            (self._home / HW / name).parent.mkdir(parents=True, exist_ok=True)
            (self._home / HW / name).write_bytes(data)
        self._command(default.ExchangeSubmit)
        return self

    def is_offered_feedback(self):
        (listed,) = self._command(default.ExchangeList, cached=True)
        return listed["submissions"][-1]["has_exchange_feedback"]

    def fetch(self):
        """The distinct pages that arrive."""
        self._command(default.ExchangeFetchFeedback)
        return {page.read_bytes() for page in self._home.glob(f"{HW}/feedback/*/*.html")}


def folder(office, student):
    return office.root / "submitted" / student / HW


def page(office, student):
    return (office.root / "feedback" / student / HW / f"{HW}.html").read_bytes()


def make_pages(office):
    """No two are alike."""
    office.grade()
    with office.gradebook() as gradebook:
        students = [submission.student_id for submission in gradebook.assignment_submissions(HW)]
    for student in students:
        office.mark(student, HW, QUESTIONS[0], 1, f"For {student} alone.")
    office.button("generate_feedback")


ARRIVES = {
    "usual": USUAL,
    "renamed": {"My homework (final).v2.ipynb": NOTEBOOK},
    "several": USUAL | {"Untitled.ipynb": b"{}", "old.ipynb": NOTEBOOK},
    "korean": {"과제4_김민준.ipynb": NOTEBOOK},
    "decomposed": {unicodedata.normalize("NFD", "과제 é.ipynb"): NOTEBOOK},
    "globbed": {"hw[4]*?.ipynb": NOTEBOOK},
    "sam": USUAL,
    "SAM": USUAL,
    "repaired": {"mine.ipynb": NOTEBOOK},
    "undated": USUAL,
    "misspelt": USUAL,
    "original": USUAL,
}
CANNOT = {
    "script": ({f"{HW}.py": SCRIPT}, "only for a notebook"),
    "zip": ({"work.zip": zipped(USUAL)}, "only for a notebook"),
    "nested": ({f"work/{HW}.ipynb": NOTEBOOK}, "only for a notebook"),
    "latin": ({os.fsdecode(b"caf\xe9.ipynb"): NOTEBOOK}, "not UTF-8"),
    "secretless": (USUAL, f"no {SECRET}"),
    "copy": (USUAL, "is also original's"),
    "twin1": (USUAL, "is also twin2's"),
    "twin2": (USUAL, "is also twin1's"),
    "victim": ({f"{HW}.py": SCRIPT}, "only for a notebook"),
}


@pytest.fixture(scope="module")
def released(new_office):
    office = new_office()
    office.button("release_assignment")
    Student(office, "victim", home="impostor").submit(USUAL)
    Student(office, ME).submit(USUAL).submit({f"{HW}.py": SCRIPT})
    for student, files in (ARRIVES | {id: files for id, (files, _) in CANNOT.items()}).items():
        Student(office, student).submit(files)
    twin1, twin2 = sorted(office.root.glob("exchange/*/inbound/twin*"))
    shutil.copy(twin1 / SECRET, twin2)
    office.button("collect")

    folder(office, "repaired").joinpath("mine.ipynb").rename(
        folder(office, "repaired") / f"{HW}.ipynb"
    )
    folder(office, "undated").joinpath("timestamp.txt").unlink()
    folder(office, "secretless").joinpath(SECRET).unlink()
    folder(office, "misspelt").parent.rename(folder(office, "corrected").parent)
    shutil.copytree(folder(office, "original"), folder(office, "copy"), dirs_exist_ok=True)
    make_pages(office)
    office.said = office.run("nbgrader", "release_feedback", HW, umask=0o077).stderr
    return office


@pytest.mark.parametrize("id", ARRIVES)
def test_the_page_arrives_whatever_the_notebooks_are_called(released, id):
    student, owner = Student(released, id), "corrected" if id == "misspelt" else id
    assert student.is_offered_feedback()
    assert student.fetch() == {page(released, owner)}
    assert f"] {owner} cannot" not in released.said


@pytest.mark.parametrize("id", CANNOT)
def test_otherwise_the_instructor_is_told_why_and_what_to_send(released, id):
    (line,) = (line for line in released.said.splitlines() if f"] {id} cannot fetch" in line)
    assert f"feedback/{id}/{HW}/{HW}.html" in line and CANNOT[id][1] in line
    assert page(released, id) not in {p.read_bytes() for p in published(released)}


def published(office):
    return list(office.root.glob("exchange/*/feedback/*"))


def test_an_earlier_hand_in_carries_the_page_only_if_it_came_from_the_students_account(released):
    assert Student(released, ME).fetch() == {page(released, ME)}
    assert Student(released, "victim", home="impostor").fetch() == set()


def test_pages_are_readable_under_any_umask(released):
    assert {path.stat().st_mode & 0o777 for path in published(released)} == {0o644}


def test_a_copied_secret_is_seen_when_one_page_is_released_and_without_the_hand_ins(
    released, tmp_path
):
    office = type(released)(shutil.copytree(released.root, tmp_path / "course"))
    for path in published(office):
        path.unlink()
    assert "is also original's" in office.button("release_feedback", "copy")
    shutil.rmtree(office.root / "exchange/grovelab/inbound")
    assert "is also copy's" in office.button("release_feedback", "original")
    assert published(office) == []
    assert "1 of 1 can fetch" in office.button("release_feedback", "renamed")


def test_a_resubmission_gets_its_own_page_and_a_stale_one_stops_nobody_else(office):
    office.button("release_assignment")
    ada, bo = (Student(office, id).submit(USUAL) for id in ("ada", "bo"))
    Student(office, "cy").submit({f"{HW}.py": SCRIPT})
    office.button("collect")
    make_pages(office)
    office.mark("bo", HW, QUESTIONS[0], 2)
    assert "of bo is out of date" in office.button("release_feedback", succeeds=False)
    first = page(office, "ada")
    assert (ada.fetch(), bo.fetch()) == ({first}, set())

    ada.submit({"again.ipynb": NOTEBOOK.replace(b"Because.", b"Since.")})
    assert not ada.is_offered_feedback()
    office.button("collect")
    office.grade()
    for student in ("ada", "bo", "cy"):
        office.mark_all(student)
    office.button("generate_feedback")
    assert office.status()[-1] == f"nbgrader release_feedback {HW}"
    office.button("release_feedback")
    assert ada.is_offered_feedback() and ada.fetch() == {first, page(office, "ada")}
    assert office.status()[-1] == "nbgrader export"
    assert f"{HW}: cy cannot fetch their feedback" in office.grovelab("status")
