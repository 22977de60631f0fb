"""Installed outside the checkout, `grovelab init` gives a course that works."""

import re
import shutil
import zipfile

import pytest

from courses import SampleCourse, run
from environments import copy_project, install
from grovelab.course.layout import Course
from grovelab.installing.archives import unpack
from tools import samples

HW = "hw4_adaboost"


@pytest.fixture
def installed_from_git(tmp_path):
    project = copy_project(tmp_path / "project")
    for command in ("init", "add .", "-c user.name=test -c user.email=test commit -m test"):
        run("git", *command.split(), cwd=project)
    bin = install(f"git+{project.as_uri()}", tmp_path / "venv")
    # The repository moves on, and the course must still come from the commit that was installed.
    for command in ("rm -r solutions", "-c user.name=test -c user.email=test commit -m later"):
        run("git", *command.split(), cwd=project)
    return bin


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


def test_the_wheel_has_two_import_names_and_the_sdist_no_seed(installed_wheel):
    (wheel,) = installed_wheel.parents[1].glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {re.split("[-/]", name)[0] for name in names} == {"grovelab", "grovekit"}
    (sdist,) = installed_wheel.parents[1].glob("*.tar.gz")
    assert not [name for name in unpack(sdist.read_bytes()) if name.endswith("seed.txt")]


def secret_lines(course):
    """The longer lines of solutions, model answers, rubrics and graders that no stub shows."""
    texts = [path.read_text() for path in course.graders.glob("*/**/*.py")]
    for name in course.assignments:
        marked = course.solution(name).read_text() + course.lesson(name).read_text()
        texts += re.findall("BEGIN SOLUTION(.*?)### END SOLUTION", marked, re.DOTALL)
    public = "".join(course.stub(name, ".py").read_text() for name in course.assignments)
    lines = {line.strip() for text in texts for line in text.splitlines()}
    return {
        line
        for line in lines
        if len(line) > 50 and not line.startswith(("from ", "import ")) and line not in public
    }


def test_nothing_installed_holds_an_answer(installed_wheel):
    (libraries,) = installed_wheel.parent.glob("lib/*/site-packages")
    files = [path for path in libraries.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    # Reading them as text fails on an archive, in which answers could pass unseen.
    installed = {line.strip() for path in files for line in path.read_text().splitlines()}
    secrets = secret_lines(samples.COURSE)
    assert len(secrets) > 1000
    assert secrets & installed == set()
    assert not [path for path in files if path.suffix in (".ipynb", ".tar")]


def test_score_needs_no_course_and_keeps_its_copy_private(installed_wheel, tmp_path):
    def score(*options):
        command = ("grovelab", "score", HW, path, *options)
        cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        return run(*command, cwd=tmp_path, bin=installed_wheel, env=cache, umask=0).stdout

    path = samples.save(samples.notebook(HW, samples.answers(HW)), tmp_path / "mine.ipynb")
    assert ": 80 / 80" in score()
    assert (tmp_path / "cache/grovelab").stat().st_mode & 0o077 == 0
    (solution,) = tmp_path.glob(f"cache/grovelab/*/solutions/{HW}.py")
    solution.write_text("damaged")
    assert ": 80 / 80" in score()
    assert ": 80 / 80" in score("--from", "a source that is no longer needed")


def test_a_folder_serves_until_it_changes_or_goes(tmp_path):
    def grovelab(*arguments, cwd=tmp_path):
        return run("grovelab", *arguments, cwd=cwd, bin=bin, check=False)

    project = copy_project(tmp_path / "project")
    bin = install(project, tmp_path / "venv")
    assert grovelab("init", "first").returncode == 0

    with Course(project).solution(HW).open("a") as solution:
        solution.write("# Pulled since the install.\n")
    (line,) = grovelab("init", "second").stderr.splitlines()
    assert "Install Grovelab again" in line
    assert grovelab("build", HW, "--check", cwd=project).returncode == 0  # it is still a course
    (project / "autograder/grovelab/pulled.py").touch()
    assert "pip install ." in grovelab("build", cwd=project).stderr

    shutil.rmtree(project)
    (line,) = grovelab("init", "second").stderr.splitlines()
    assert "Pass --from" in line
    assert not (tmp_path / "second").exists()
    assert grovelab("init", "first").returncode == 0  # a course has its own copy
    assert grovelab("init", "second", "--from", samples.COURSE.root).returncode == 0
