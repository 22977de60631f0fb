"""A few seeds of what `make audit` does under a hundred."""

import pytest

from courses import run
from grovelab.authoring.audit import audit
from tools import samples

COURSE = samples.COURSE


@pytest.mark.parametrize("assignment", COURSE.assignments)
def test_right_solutions_pass_and_mistakes_are_caught_and_named(assignment):
    assert len(list((COURSE.graders / assignment / "right").glob("*.py"))) >= 3
    findings = audit(COURSE, assignment, seeds=2, mutate=False, jobs=1, confined=True)
    assert not findings.faults, findings


def test_the_course_has_its_48_tasks_and_150_mistakes():
    assert sum(len(COURSE.points(name)) for name in COURSE.assignments) == 48
    assert sum(len(samples.mistakes(name)) for name in COURSE.assignments) >= 150


def test_with_no_submission_pytest_grades_the_reference(course):
    assert run("pytest", "autograder", cwd=course.root).stdout.count(": 80 / 80") == 5
