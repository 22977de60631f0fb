"""However a class is graded, the gradebook comes out as from one undisturbed local run."""

import contextlib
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


def state(course, without=None):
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
            if submission.student_id != without
            for notebook in submission.notebooks
        }


@pytest.fixture(scope="module")
def undisturbed(new_course):
    course = with_class(new_course())
    course.run("grovelab", "grade", HW)
    found = state(course)
    assert len(found) == SIZE
    return found


@contextlib.contextmanager
def half_graded(course, *options):
    """A `grovelab grade` that has stored some marks and is still going."""
    with_class(course)
    slow = {"margins": "def margins(model, X, y):\n    import time\n    time.sleep(0.2)"}
    course.hand_in("s20-slow", HW, slow)
    command = [BIN / "grovelab", "grade", HW, *options]
    with subprocess.Popen(
        command, cwd=course.root, start_new_session=True, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            while not (course.root / "grovelab-results" / HW / "s00.json").exists():
                assert process.poll() is None
                time.sleep(0.005)
            yield process
        finally:
            process.kill()


def resumed(course):
    """The state once the rest is graded, without the submission that held the first run up."""
    assert "left as they were" in course.run("grovelab", "grade", HW).stdout
    return state(course, without="s20-slow")


def test_after_kill_9(course, undisturbed):
    with half_graded(course, "--jobs", "1") as process:
        os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == -signal.SIGKILL
    assert resumed(course) == undisturbed


# In a process of its own, so that the scheduler can be killed as a crash would.
EMPTY_CLUSTER = """
import sys
from distributed import LocalCluster
cluster = LocalCluster(
    n_workers=0, processes=True, host="127.0.0.1", dashboard_address=None, scheduler_port=0
)
print(cluster.scheduler_address, flush=True)
sys.stdin.read()
"""


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
@pytest.mark.parametrize(
    ("victim", "blow", "cause"),
    [
        ("worker", "SIGKILL", "lost all its workers"),
        ("scheduler", "SIGKILL", "scheduler has stopped answering"),
        pytest.param("scheduler", "SIGTERM", "stopped answering", marks=pytest.mark.slow),
        pytest.param("scheduler", "SIGSTOP", "stopped answering", marks=pytest.mark.slow),
    ],
)
def test_after_a_dask_cluster_dies(course, undisturbed, tmp_path, monkeypatch, victim, blow, cause):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with running(sys.executable, "-c", EMPTY_CLUSTER, **pipes) as scheduler:
        address = scheduler.stdout.readline().strip()
        options = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
        with (
            running(BIN / "dask", "worker", address, *options) as worker,
            half_graded(course, "--scheduler", address) as grading,
        ):
            {"worker": worker, "scheduler": scheduler}[victim].send_signal(signal.Signals[blow])
            said = grading.communicate(timeout=30)[1]
    assert grading.returncode == 1 and cause in said and said.count("\n") == 1, said
    assert resumed(course) == undisturbed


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
