"""A command that meets a course too old or too new for it says so, and changes nothing."""

import contextlib

import nbformat
import pytest
from click.testing import CliRunner
from nbgrader.apps import NbGraderAPI

from courses import SampleCourse
from editions import contents, earlier_course, first_edition_course
from grovelab.classroom.room import Classroom
from grovelab.cli import main
from grovelab.course.edition import Edition
from grovelab.course.layout import installed_edition

HW = "hw4_adaboost"
OUT_OF_DATE = "is out of date. Run `grovelab upgrade` in it."
ANY_FILE = "nbgrader_config.py"
ARGUMENTS = {
    "init": ["."],
    "upgrade": [],
    "status": [],
    "score": [HW, ANY_FILE],
    "import": [HW, ANY_FILE],
    "export": [HW, ANY_FILE],
}


@pytest.fixture
def old(tmp_path):
    return first_edition_course(tmp_path / "course")


def assert_refused(course, commands, complaint):
    before = contents(course.root)
    for command in commands:
        with contextlib.chdir(course.root):
            done = CliRunner().invoke(main, [command, *ARGUMENTS.get(command, [HW])])
        assert done.exit_code == 1, command
        (line,) = done.output.splitlines()
        assert complaint in line, command
    assert contents(course.root) == before


def test_one_mended_grader_makes_a_course_out_of_date(tmp_path):
    def change(files):
        files[f"autograder/graders/{HW}/rules.py"] += b"# A fault.\n"

    course = earlier_course(tmp_path, change)
    assert_refused(course, main.commands.keys() - {"upgrade"}, OUT_OF_DATE)


def test_a_course_of_a_later_version_is_too_new_even_to_upgrade(old):
    old.stamp.parent.mkdir()
    old.stamp.write_bytes(Edition("100.0", installed_edition().digest).encode())
    assert_refused(old, main.commands, "Install Grovelab 100.0 or later.")


def test_a_damaged_stamp_is_named(old):
    old.stamp.parent.mkdir()
    old.stamp.write_text("{")
    assert_refused(old, main.commands, "edition.json is damaged")


@pytest.mark.parametrize(
    "command",
    [
        "autograde * --force",
        f"release_assignment --assignment {HW} --force",
        "export",
    ],
)
def test_nbgrader_refuses_our_assignments(command, old):
    before = contents(old.root)
    done = SampleCourse(old.root).run("nbgrader", *command.split(), check=False)
    assert done.returncode == 1
    assert done.stderr.endswith(OUT_OF_DATE + "\n")
    assert contents(old.root) == before


def test_the_formgraders_buttons_refuse_ours_and_serve_the_courses_own(old):
    room = Classroom.open(old)
    api = NbGraderAPI(room.folders, config=room.config)
    before = contents(old.root)
    for done in (
        api.generate_assignment(HW),
        api.autograde(HW, "marked"),
        api.generate_feedback(HW, "marked"),
    ):
        assert not done["success"]
        assert OUT_OF_DATE in done["log"]
    assert contents(old.root) == before

    (old.root / "source/ps1").mkdir()
    nbformat.write(nbformat.v4.new_notebook(), old.root / "source/ps1/p.ipynb")
    assert api.generate_assignment("ps1")["success"]
    course = SampleCourse(old.root)
    course.run("nbgrader", "release_assignment", "ps1")
    course.run("nbgrader", "export", "--assignment", "ps1")
