import contextlib
import functools
import shutil

import pytest
from filelock import FileLock

from courses import SampleCourse, run
from environments import copy_project, install
from grovelab.grading.jobs import Job, Setup
from grovelab.running.pool import Judges
from tools import samples


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory, worker_id):
    """One folder for all of xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    return base if worker_id == "master" else base.parent


@pytest.fixture(scope="session")
def new_course(shared_folder, tmp_path_factory):
    """Makes a fresh course in which hw1_trees and hw4_adaboost are generated."""
    template = shared_folder / "template"
    with FileLock(shared_folder / "template.lock"):
        if not template.exists():
            run("grovelab", "init", template, cwd=shared_folder)
            run("nbgrader", "generate_assignment", "hw1_trees", cwd=template)
            run("nbgrader", "generate_assignment", "hw4_adaboost", cwd=template)
            (template / "autograder" / "seed.txt").write_text("20\n")
    return lambda: SampleCourse(
        shutil.copytree(template, tmp_path_factory.mktemp("course") / "course")
    )


@pytest.fixture
def course(new_course):
    return new_course()


@pytest.fixture(scope="session")
def grade_code():
    """Grades the reference with some tasks' code replaced, and gives each task's result."""
    with contextlib.ExitStack() as stack:

        @functools.cache
        def judges(assignment):
            setup = Setup.of(samples.COURSE, assignment, confined=True)
            return stack.enter_context(contextlib.closing(Judges(setup)))

        def grade(assignment, code, alone=False):
            assignment = samples.COURSE.require(assignment)
            cells = code if alone else samples.answers(assignment) | code
            files = {"answers.py": "\n\n".join(cells.values()).encode()}
            result = judges(assignment).grade(Job("answers.py", 20, files)).result
            assert result.status == "graded", result.error or result.notes
            return result.tasks

        yield grade


@pytest.fixture(scope="session")
def installed_wheel(shared_folder):
    """The bin folder of an environment with a wheel of this checkout."""
    folder = shared_folder / "wheel"
    with FileLock(shared_folder / "wheel.lock"):
        if not folder.exists():
            project = copy_project(folder / "project")
            (project / "autograder" / "seed.txt").write_text("a secret that no wheel may carry")
            run("python", "-m", "build", "--no-isolation", "--outdir", folder, cwd=project)
            shutil.rmtree(project)
            install(*folder.glob("*.whl"), folder / "venv")
    return folder / "venv" / "bin"
