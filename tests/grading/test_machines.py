"""No mark depends on the machine: its speed, its accidents, or its luck."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from courses import run
from grovelab import limits
from grovelab.grading.hints import compiled
from grovelab.grading.jobs import Job, Setup
from grovelab.results import Cause
from grovelab.running import fingerprint
from grovelab.running.pool import Judges
from grovelab.sandbox import messages, pace
from grovelab.sandbox.launch import start_launcher
from grovelab.sandbox.replay import Program, Replay, Step
from grovelab.sandbox.watchdog import Budget, Meter
from grovelab.sandbox.workers import Sandbox
from tools import samples

HW = "hw4_adaboost"
BUSY = """
import time
def task(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
def nap(seconds):
    time.sleep(seconds)
"""
DRAWS = """
import random
def stump_weight(error):
    return random.random() + np.random.rand() + np.random.default_rng().random()
"""


@pytest.fixture(scope="module")
def sandbox():
    with contextlib.closing(Sandbox(start_launcher(samples.COURSE.kit, True))) as sandbox:
        yield sandbox


def why_stopped(sandbox, function, seconds):
    with Replay(sandbox) as replay:
        replay.load(Program([Step(messages.Execute(compiled(BUSY)))]))
        replay.call(function, [messages.encode_call([seconds], {})])
        return next(iter(replay.stops), None)


@pytest.mark.parametrize(
    ("slowness", "seconds", "cause"),
    [(1, 0.7, Cause.OUT_OF_TIME), (3, 0.7, None), (3, 1.5, Cause.OUT_OF_TIME), (1, 0.3, None)],
)
def test_the_time_limit_follows_the_machines_speed(sandbox, monkeypatch, slowness, seconds, cause):
    monkeypatch.setattr(limits, "CPU_SECONDS", 0.4)
    monkeypatch.setattr(pace, "slowness", lambda: slowness)
    assert why_stopped(sandbox, "task", seconds) == cause


def test_a_slower_machine_is_measured_as_slower(monkeypatch):
    clock = time.thread_time
    monkeypatch.setattr(time, "thread_time", lambda: 1000 * clock())
    assert pace.slowness() > 100


def test_sleep_is_stopped_where_a_sleeping_process_is_called_running(sandbox, monkeypatch):
    monkeypatch.setattr(limits, "SLEEP_SECONDS", 0.3)
    monkeypatch.setattr(psutil, "LINUX", False)
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    assert why_stopped(sandbox, "nap", 20) == Cause.ASLEEP


def test_code_whose_second_thread_waits_for_the_machine_is_not_asleep(tmp_path):
    code = (
        "import threading\n"
        "def spin():\n    print(flush=True)\n    while True: pass\n"
        "threading.Timer(0.1, spin).start()"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            meter = Meter(process.pid)
            meter.cpu = lambda: 0.0  # as when a busy machine gives it no turn
            budget = Budget(meter, str(tmp_path), is_brief=True)
            for _ in range(20):
                budget.tick()
        finally:
            process.kill()
    assert budget.exceeded is None


def test_a_worker_ends_with_its_block_whatever_is_raised(sandbox):
    with pytest.raises(ZeroDivisionError), Replay(sandbox) as replay:
        replay.load(Program([Step(messages.Execute(compiled("from os import getpid")))]))
        pid = messages.decode_reply(*replay.call("getpid", [messages.encode_call([], {})])).value
        assert psutil.pid_exists(pid)
        raise ZeroDivisionError
    assert not psutil.pid_exists(pid)


def test_a_killed_zygote_costs_nobody_a_mark():
    job = Job.read(samples.right_solution(HW), seed=0)
    before = set(psutil.Process().children(recursive=True))
    with contextlib.closing(Judges(Setup.of(samples.COURSE, HW, confined=True))) as judges:
        assert judges.grade(job).result.score == 80
        started = set(psutil.Process().children(recursive=True)) - before
        (zygote,) = [p for p in started if "grovelab.sandbox.zygote" in p.cmdline()]
        zygote.kill()
        assert [judges.grade(job).result.score for _ in range(2)] == [80, 80]


def test_unseeded_draws_are_the_same_in_every_run(tmp_path):
    (tmp_path / "a.py").write_text(DRAWS)
    done = run("grovelab", "score", HW, "a.py", "a.py", "--json", "--jobs=2", cwd=tmp_path)
    one, other = json.loads(done.stdout)["submissions"]
    assert one["tasks"]["stump_weight"]["failure"]["got"] and one == other


def test_a_machine_on_which_the_reference_fails_marks_nobody(course):
    course.hand_in("s1", HW, samples.answers(HW))
    course.run("grovelab", "grade", HW)
    # Right in the judge, but not when confined: as with a NumPy that needs a forbidden call.
    solution = course.root / "solutions" / f"{HW}.py"
    text = solution.read_text().replace("import numpy", "import socket\nimport numpy")
    solution.write_text(text.replace("    loss = np", "    socket.socket().close()\n    loss = np"))
    course.hand_in("s2", HW, samples.answers(HW))
    done = course.run("grovelab", "grade", HW, check=False)
    assert done.returncode == 1 and "reference itself fails exponential_derivatives" in done.stderr
    assert os.listdir(course.root / "autograded") == ["s1"]
    done = course.run("grovelab", "score", HW, solution, "--json", check=False)
    assert json.loads(done.stdout)["submissions"][0]["status"] == "grader_error"


def test_what_makes_a_class_be_graded_again(monkeypatch, tmp_path):
    engine = shutil.copytree(fingerprint.ENGINE, tmp_path / "grovelab")
    monkeypatch.setattr(fingerprint, "ENGINE", engine)
    seen = [fingerprint.fingerprint(samples.COURSE, HW)]

    def has_changed():
        seen.append(fingerprint.fingerprint(samples.COURSE, HW))
        return seen[-1] != seen[-2]

    (engine / "lms" / "names.py").write_text("")
    assert not has_changed()
    (engine / "grading" / "points.py").write_text("")
    assert has_changed()
    monkeypatch.setattr(fingerprint.platform, "python_version", lambda: "4.0.0")
    assert has_changed()
    monkeypatch.setattr(fingerprint.importlib.metadata, "version", lambda name: "9.0")
    assert has_changed()
