"""nbgrader's own settings mean to our commands what they mean to its own."""

import json
import os
import stat
import sys
from pathlib import Path

import pytest
from nbgrader.apps import ExportApp
from nbgrader.exchange import ExchangeFactory

from grovelab.classroom import storing
from grovelab.classroom.penalties import LatePenalties
from grovelab.classroom.room import Classroom
from grovelab.classroom.settings import Settings, unused_settings
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from tools import samples

HW = "hw4_adaboost"
RIGHT = samples.answers(HW)
LATE_PLUGIN = """
from nbgrader.plugins import BasePlugin

class SubMarks(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600
"""
HOOKS = """
import json
from pathlib import Path
from nbgrader.api import Gradebook

def before(assignment, student, notebooks):
    with open("before.txt", "a") as file:
        print(student, *(Path(notebook).name for notebook in notebooks), file=file)

def after(assignment, student, notebooks):
    with Gradebook("sqlite:///gradebook.db") as gradebook:
        score = gradebook.find_submission(assignment, student).score
    Path(f"after-{student}.json").write_text(json.dumps(score))
    if student == "s2":
        raise OSError("no mail server")
"""


def add_settings(course, *lines):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("".join(f"{line}\n" for line in lines))


@pytest.fixture
def open_room(course, tmp_path, monkeypatch):
    """Opens the course on a server whose own configuration has the given lines."""
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "path", list(sys.path))

    def open_with(*lines):
        (tmp_path / "nbgrader_config.py").write_text("\n".join(lines))
        return Classroom.open(Course(course.root))

    return open_with


def test_the_servers_exchange_and_export_plugins_stand(open_room):
    def plugins(room):
        collect = ExchangeFactory(config=room.config).collect
        return collect.__name__, ExportApp(config=room.config).plugin_class.__name__

    assert plugins(open_room()) == ("CarefulCollect", "CsvExport")
    theirs = open_room(
        "c.ExchangeFactory.collect = 'nbgrader.exchange.abc.ExchangeCollect'",
        "c.ExportApp.plugin_class = 'nbgrader.plugins.CsvExportPlugin'",
    )
    assert plugins(theirs) == ("ExchangeCollect", "CsvExportPlugin")


def test_settings_that_cannot_apply_are_named(open_room):
    assert unused_settings(open_room().config) == []
    room = open_room(
        "c.Autograde.exporter_class = 'nbconvert.NotebookExporter'",
        "c.Autograde.autograde_preprocessors = []",
        "c.ExecutePreprocessor.timeout = 5",
    )
    assert set(unused_settings(room.config)) == {
        "Autograde.exporter_class",
        "Autograde.autograde_preprocessors",
        "ExecutePreprocessor.timeout",
    }


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("c.Autograde.post_convert_hook = 'nowhere.after'", "Autograde.*nowhere"),
        ("c.CourseDirectory.notebook_id = 'problem*'", "notebook_id"),
        ("c.AssignLatePenalties.plugin_class = 'nowhere.Late'", "late-penalty plugin.*nowhere"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_by_name(open_room, line, complaint):
    room = open_room(line)
    with pytest.raises(GrovelabError, match=complaint):
        Settings(room, HW)
        LatePenalties(room.config)


def test_late_penalties_can_be_switched_off(open_room):
    zero = "c.LateSubmissionPlugin.penalty_method = 'zero'"
    assert LatePenalties(open_room(zero).config).penalty("s1", 70, 60) == 70
    room = open_room(zero, "c.AssignLatePenalties.enabled = False")
    assert LatePenalties(room.config).penalty("s1", 70, 60) == 0


def test_a_relative_database_is_in_the_course(open_room, course):
    room = open_room("c.CourseDirectory.db_url = 'sqlite:///marks.db'")
    assert room.folders.db_url == f"sqlite:///{course.root / 'marks.db'}"


def test_grade_follows_the_settings_of_autograde(course):
    (course.root / "hooks.py").write_text(HOOKS)
    add_settings(
        course,
        "c.Autograde.create_student = False",
        "c.Autograde.pre_convert_hook = 'hooks.before'",
        "c.Autograde.post_convert_hook = 'hooks.after'",
        "c.BaseConverter.permissions = 640",
        "c.CourseDirectory.student_id = 's*'",
        "c.Execute.timeout = 5",
    )
    for student in ("s1", "s2", "stranger", "visitor"):
        course.hand_in(student, HW, RIGHT)
    with course.gradebook() as gradebook:
        for student in ("s1", "s2", "visitor"):
            gradebook.add_student(student)

    done = course.run("grovelab", "grade", HW, "--jobs", "1", check=False)
    assert done.returncode == 1 and "create_student is False:\n  stranger" in done.stdout
    assert "s2: post_convert_hook raised OSError('no mail server')" in done.stdout
    assert f"Not used for {HW}: Execute.timeout." in done.stdout
    assert sorted(os.listdir(course.root / "autograded")) == ["s1", "s2"]
    assert (course.root / "before.txt").read_text() == f"s1 {HW}.ipynb\ns2 {HW}.ipynb\n"
    assert json.loads((course.root / "after-s1.json").read_text()) == 80
    notebook = course.root / "autograded/s1" / HW / f"{HW}.ipynb"
    assert stat.S_IMODE(notebook.stat().st_mode) == 0o640
    with course.gradebook() as gradebook:
        assert "stranger" not in [student.id for student in gradebook.students]

    add_settings(course, "c.Autograde.force = True")
    assert "graded 1 of 4" in course.run("grovelab", "grade", HW, "--student", "s1").stdout


def test_the_courses_late_plugin_is_used_and_only_grading_stores_its_penalty(course):
    def stored():
        with course.gradebook() as gradebook:
            return gradebook.find_submission_notebook(HW, HW, "s1").late_submission_penalty

    (course.root / "late.py").write_text(LATE_PLUGIN)
    add_settings(course, "c.AssignLatePenalties.plugin_class = 'late.SubMarks'")
    course.hand_in("s1", HW, RIGHT, at="2030-01-10 12:00:00 UTC")
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(HW, duedate="2030-01-10 07:00:00 UTC")
    assert "5 h, penalty 5" in course.run("grovelab", "grade", HW).stdout
    assert stored() == 5

    with course.gradebook() as gradebook:
        gradebook.grant_extension(HW, "s1", hours=3)
    before = (course.root / "gradebook.db").read_bytes()
    course.run("grovelab", "report", HW)
    assert ",80,2,78,100," in (course.root / "reports" / f"{HW}.csv").read_text()
    assert course.exported(HW)["s1"]["score"] == "78.0"
    assert (course.root / "gradebook.db").read_bytes() == before
    course.run("nbgrader", "generate_feedback", HW)
    assert "<b>78</b> of 100" in (course.root / "feedback/s1" / HW / f"{HW}.html").read_text()

    assert "graded 0 of 1" in course.run("grovelab", "grade", HW).stdout
    assert stored() == 2


def test_a_read_only_file_is_replaced_under_the_rule_of_windows(tmp_path, monkeypatch):
    def replace_unless_read_only(source, target):
        if not target.stat().st_mode & stat.S_IWUSR:
            raise PermissionError(target)
        os.replace(source, target)

    path = tmp_path / "notebook.ipynb"
    path.write_bytes(b"old")
    path.chmod(0o444)
    storing._draft(path).write_bytes(b"new")
    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", replace_unless_read_only)
        windows.setattr(sys, "platform", "win32")
        storing._replace_with_draft(path)
    assert path.read_bytes() == b"new"
