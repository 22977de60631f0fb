"""Confined code reaches nothing, through every way in."""

import errno
import json
import os
import shutil
import subprocess
import sys

import pytest

from guards.probes import WAYS_OUT, Canaries, what_worked
from guards.zygotes import on_landlock_abi, patched
from tools import samples

HW = "hw1_trees"
TOKEN = {"CANARY_TOKEN": "secret"}
AS_ORDINARY_USER = ("unshare", "--map-user=1000", "--map-group=1000")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


@pytest.fixture
def canaries(tmp_path):
    with Canaries(tmp_path) as canaries:
        yield canaries


def feedback_through(way_in, course, folder, *prefix, **options):
    command = {
        "score": ("grovelab", "score", HW, folder),
        "pytest": ("pytest", "autograder", "--submission", folder),
        "grade": ("grovelab", "grade", HW),
        "nbgrader": ("nbgrader", "autograde", HW),
    }[way_in]
    done = course.run(*prefix, *command, check=way_in != "pytest", env=TOKEN, **options)
    if way_in in ("score", "pytest"):
        return done.stdout
    return (course.root / "autograded" / "probe" / HW / f"{HW}.ipynb").read_text()


@pytest.mark.parametrize("way_in", ["score", "pytest", "grade", "nbgrader"])
def test_nothing_gets_out(course, canaries, way_in):
    folder = course.hand_in("probe", HW, canaries.probe(course.root))
    assert what_worked(feedback_through(way_in, course, folder)) == set()
    assert canaries.are_untouched()


@pytest.mark.parametrize("user", ["this user", "an ordinary user"])
@pytest.mark.parametrize("source", ["checkout", "wheel"])
def test_nothing_gets_out_whoever_grades(course, canaries, source, user, request):
    prefix = AS_ORDINARY_USER if user == "an ordinary user" else ()
    if prefix and os.geteuid():
        pytest.skip("this user is an ordinary one")
    if prefix and (not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode):
        pytest.skip("no user namespaces")
    options = {"bin": request.getfixturevalue("installed_wheel")} if source == "wheel" else {}
    folder = course.hand_in("probe", HW, canaries.probe(course.root))
    assert what_worked(feedback_through("score", course, folder, *prefix, **options)) == set()
    assert canaries.are_untouched()


@pytest.mark.parametrize("abi", [1, 2])
def test_nothing_gets_out_on_an_older_landlock(course, canaries, abi, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", patched(tmp_path, on_landlock_abi(abi)))
    folder = course.hand_in("probe", HW, canaries.probe(course.root))
    assert what_worked(feedback_through("score", course, folder)) == set()
    assert canaries.are_untouched()


def test_an_answer_that_gets_itself_killed_only_fails_its_task(course):
    answers = samples.answers(HW) | {
        "gini": "def gini(y):\n    import resource\n"
        "    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))\n    while True: pass",
        "variance": "def variance(y):\n    import os\n"
        "    os.closerange(3, 16)\n    while True: pass",
    }
    done = course.run("grovelab", "score", HW, course.hand_in("s", HW, answers), "--json")
    (result,) = json.loads(done.stdout)["submissions"]
    failed = {name for name, task in result["tasks"].items() if task["status"] != "passed"}
    assert failed == {"gini", "variance"}
    assert "ValueError" in result["tasks"]["gini"]["feedback"]


def test_the_probes_do_get_out_when_unconfined(course, canaries):
    folder = course.hand_in("probe", HW, canaries.probe(course.root))
    done = course.run("grovelab", "score", HW, folder, "--unconfined", "--json", env=TOKEN)
    (result,) = json.loads(done.stdout)["submissions"]
    assert result["confined"] is False
    # A worker is never handed the instructor's environment, confined or not.
    assert what_worked(result["tasks"]["gini"]["feedback"]) == WAYS_OUT - {"environment"}
    assert result["tasks"]["variance"]["status"] == "passed"
    assert not canaries.are_untouched()


def block_landlock():
    """As an old kernel or some containers do."""
    import pyseccomp

    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    calls.load()


def test_without_confinement_grading_is_refused_until_the_instructor_says_so(course, canaries):
    folder = course.hand_in("probe", HW, canaries.probe(course.root))

    def run(*command):
        return course.run(*command, check=False, preexec_fn=block_landlock)

    for command in (
        ("grovelab", "score", HW, folder),
        ("pytest", "autograder", "--submission", folder),
        ("grovelab", "grade", HW),
        ("nbgrader", "autograde", HW),
    ):
        refused = run(*command)
        assert refused.returncode and "--unconfined" in refused.stderr, command
    assert canaries.are_untouched()
    assert course.exported(HW)["probe"]["score"] == ""

    assert (
        "ran unconfined"
        in run("pytest", "autograder", "--submission", folder, "--unconfined").stdout
    )
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Grovelab.unconfined = True\n")
    assert run("nbgrader", "autograde", HW, "--force").returncode == 0
    record = json.loads((course.root / "grovelab-results" / HW / "probe.json").read_bytes())
    assert record["result"]["confined"] is False and record["result"]["score"] > 0
