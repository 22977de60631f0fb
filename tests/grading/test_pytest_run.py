"""`pytest autograder` runs its items as any pytest run does, and agrees with `score`."""

import json
import re
from xml.etree import ElementTree

import pytest

from courses import run
from tools import samples

HW = "hw4_adaboost"
TWO_WRONG = samples.answers(HW) | {
    "stump_weight": "def stump_weight(error):\n    return 0.5",
    "margins": "def margins(model, X, y):\n    return y",
}
PLAIN_TESTS = '''
import pytest

@pytest.mark.task("stump_weight")
@pytest.mark.parametrize("error", [0.1, 0.3])
def test_is_positive(student, error):
    """A good stump weighs more than nothing"""
    assert student.stump_weight(error) > 0

@pytest.mark.task("stump_weight")
def test_with_another_fixture(student, rng, tmp_path):
    """Opposite errors"""
    error = rng.uniform(0.1, 0.4)
    assert student.stump_weight(error) == pytest.approx(-student.stump_weight(1 - error))

@pytest.fixture(params=[1], ids=["한글"])
def tenth(request):
    return request.param / 10

@pytest.mark.task("stump_weight")
def test_with_a_parametrized_fixture(student, tenth, caplog):
    assert student.stump_weight(tenth) > 0 and tenth == 0.1

@pytest.mark.skip(reason="not this year")
@pytest.mark.task("reweight")
def test_skipped(student):
    assert student.reweight() is None
'''
pytestmark = pytest.mark.xdist_group("pytest_run")


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    (course.root / "autograder/graders" / HW / "test_plain.py").write_text(PLAIN_TESTS)
    course.submission = course.hand_in("s1", HW, TWO_WRONG)
    return course


def outcomes(course, *options):
    """What pytest says of each item that it ran, by its own JUnit report; and its output."""
    report = course.root / "junit.xml"
    command = "pytest", "autograder", "--submission", course.submission, f"--junitxml={report}"
    printed = course.run(*command, *options, check=False).stdout
    cases = ElementTree.parse(report).iter("testcase")
    return {case.get("name"): "".join(part.tag for part in case) for case in cases}, printed


def test_each_item_has_the_outcome_that_score_gives_its_check(course):
    found, printed = outcomes(course)
    done = course.run("grovelab", "score", HW, course.submission, "--json")
    (result,) = json.loads(done.stdout)["submissions"]
    checks = [check for task in result["tasks"].values() for check in task["checks"]]
    assert found.pop("test_skipped") == "skipped"
    assert found == {check["id"]: "" if check["passed"] else "failure" for check in checks}
    assert (found["test_is_positive[0.1]"], found["test_with_another_fixture"]) == ("", "failure")
    assert f": {result['score']:g} / 80" in printed
    assert result["tasks"]["margins"]["feedback"] in printed and "yield call" not in printed

    again, _ = outcomes(course, "--lf")
    assert again == {name: outcome for name, outcome in found.items() if outcome}


def test_x_stops_at_the_first_failure(course):
    found, printed = outcomes(course, "-x")
    assert list(found.values()).count("failure") == 1 and "stopping after 1 failures" in printed


def test_k_runs_only_what_it_selects(course):
    found, printed = outcomes(course, "-k", "is_positive")
    assert found == {"test_is_positive[0.1]": "", "test_is_positive[0.3]": ""}
    assert re.search(r"margins +0 / 10", printed)


def test_one_test_can_be_named(course):
    test = f"autograder/graders/{HW}/test_plain.py::test_with_another_fixture"
    done = course.run("pytest", test, "--submission", course.submission, check=False)
    assert "1 failed in" in done.stdout


def test_items_see_the_state_that_earlier_tasks_calls_left(course, tmp_path):
    code = samples.answers(HW)
    code["exponential_derivatives"] = "SEEN = []\n" + code["exponential_derivatives"].replace(
        "    loss = ", "    SEEN.append(1)\n    loss = "
    )
    code["margins"] += " * SEEN[0]"
    path = samples.save(samples.notebook(HW, code), tmp_path / "mine.ipynb")
    done = run("pytest", "--submission", path, course.root / "autograder", cwd=tmp_path)
    assert ": 80 / 80" in done.stdout


def test_another_project_may_have_options_of_the_same_names(tmp_path):
    (tmp_path / "conftest.py").write_text(
        "def pytest_addoption(parser):\n"
        "    parser.addoption('--submission')\n"
        "    parser.addoption('--assignment')\n"
    )
    (tmp_path / "test_theirs.py").write_text(
        "def test_it(pytestconfig):\n    assert pytestconfig.getoption('submission') == 'a'\n"
    )
    assert "1 passed" in run("pytest", "--submission", "a", cwd=tmp_path).stdout
    assert "grading-seed" not in run("pytest", "--help", cwd=tmp_path).stdout
