"""Installed outside the checkout, `grovelab init` gives a course that works."""

import re
import zipfile

import pytest

from courses import SampleCourse, run
from environments import copy_project, install
from tools import samples

HW = "hw4_adaboost"


@pytest.fixture
def installed_from_git(tmp_path):
    project = copy_project(tmp_path / "project")
    for command in ("init", "add .", "-c user.name=test -c user.email=test commit -m test"):
        run("git", *command.split(), cwd=project)
    return install(f"git+{project.as_uri()}", tmp_path / "venv")


@pytest.mark.parametrize("source", ["installed_wheel", "installed_from_git"])
def test_a_new_course_grades(source, request, tmp_path):
    bin = request.getfixturevalue(source)
    where = run(
        "python", "-c", "import grovekit, grovelab; print(grovelab.__file__)", cwd=tmp_path, bin=bin
    )
    assert where.stdout.startswith(str(bin.parent))
    run("grovelab", "init", "course", cwd=tmp_path, bin=bin)
    course = SampleCourse(tmp_path / "course")
    course.run("nbgrader", "generate_assignment", HW, bin=bin)
    folder = course.hand_in("s01", HW, samples.answers(HW, "loops"))
    course.run("nbgrader", "autograde", HW, bin=bin)
    with course.gradebook() as gradebook:
        assert gradebook.find_submission(HW, "s01").score == 80
    done = course.run("pytest", "autograder", "--submission", folder / f"{HW}.ipynb", bin=bin)
    assert ": 80 / 80" in done.stdout


def test_the_wheel_has_two_import_names_and_no_seed(installed_wheel):
    (wheel,) = installed_wheel.parents[1].glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {re.split("[-/]", name)[0] for name in names} == {"grovelab", "grovekit"}
    assert not [name for name in names if name.endswith("seed.txt")]


def test_score_needs_no_course(installed_wheel, tmp_path):
    path = samples.save(samples.notebook(HW, samples.answers(HW)), tmp_path / "mine.ipynb")
    done = run("grovelab", "score", HW, path, cwd=tmp_path, bin=installed_wheel)
    assert ": 80 / 80" in done.stdout
