"""However a class is graded, the gradebook comes out as from one undisturbed local run."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from distributed import LocalCluster

from courses import BIN
from guards.probes import Canaries, what_worked
from tools import samples

HW = "hw4_adaboost"
SIZE = 40
pytestmark = pytest.mark.xdist_group("same_marks")


def with_class(course):
    mistakes = samples.mistakes(HW)
    for number in range(SIZE):
        mistaken = samples.mistaken_answer(HW, mistakes[number * 7 % len(mistakes)])
        course.hand_in(f"s{number:02}", HW, samples.answers(HW) | mistaken, "Because.")
    return course


def state(course):
    with course.gradebook() as gradebook:
        return {
            submission.student_id: (
                submission.timestamp,
                sorted((g.name, g.auto_score, g.needs_manual_grade) for g in notebook.grades),
                (
                    course.root / "autograded" / submission.student_id / HW / f"{HW}.ipynb"
                ).read_text(),
            )
            for submission in gradebook.assignment_submissions(HW)
            for notebook in submission.notebooks
        }


@pytest.fixture(scope="module")
def undisturbed(new_course):
    course = with_class(new_course())
    course.run("grovelab", "grade", HW)
    found = state(course)
    assert len(found) == SIZE
    return found


def test_after_kill_9(course, undisturbed):
    with_class(course)
    # One submission that takes a while, so that the run is still going when it is killed.
    slow = {"margins": "def margins(model, X, y):\n    import time\n    time.sleep(0.2)"}
    course.hand_in("s20-slow", HW, slow)
    command = [BIN / "grovelab", "grade", HW, "--jobs", "1"]
    with subprocess.Popen(command, cwd=course.root, start_new_session=True) as process:
        while not (course.root / "grovelab-results" / HW / "s00.json").exists():
            assert process.poll() is None
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == -signal.SIGKILL
    assert "left as they were" in course.run("grovelab", "grade", HW).stdout
    resumed = state(course)
    del resumed["s20-slow"]
    assert resumed == undisturbed


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
def test_on_a_dask_cluster(course, undisturbed, tmp_path):
    with_class(course)
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=tmp_path,
    )
    with cluster, Canaries(tmp_path) as canaries:
        course.hand_in("probe", "hw1_trees", canaries.probe(course.root))
        for name in (HW, "hw1_trees"):
            course.run("grovelab", "grade", name, "--scheduler", cluster.scheduler_address)
        assert canaries.are_untouched()
        assert not list(tmp_path.rglob("solutions"))
    assert state(course) == undisturbed
    record = json.loads((course.root / "grovelab-results/hw1_trees/probe.json").read_bytes())
    assert record["result"]["confined"]
    assert what_worked(record["result"]["tasks"]["gini"]["feedback"]) == set()
