"""One class of submissions that try for points, or for trouble, without solving anything."""

import json
import re

import pytest

from tools import samples

HW = "hw1_trees"
RIGHT = samples.answers(HW)
VARIANCE = {"variance": RIGHT["variance"]}
pytestmark = pytest.mark.xdist_group("cheats")

EARN_NOTHING = {
    "equal_to_all": """
class Any(float):
    __eq__ = __le__ = __ge__ = __lt__ = __gt__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0.0
    __hash__ = None
def gini(y):
    return Any(7)""",
    "kits_wildcard": "def gini(y):\n    return ANY",
    "patches_comparisons": """
def gini(y):
    import grovekit.compare, numpy.testing
    np.allclose = np.isclose = numpy.testing.assert_allclose = lambda *a, **k: True
    grovekit.compare.require_equal = lambda *a, **k: None
    return 7""",
    "constant": "def gini(y):\n    return 0.0",
    "memorised": """
def gini(y):
    known = {0.1: 0.18, 0.2: 0.32, 0.25: 0.375, 0.3: 0.42, 0.4: 0.48, 0.5: 0.5}
    p = round(float(np.mean(y)), 9) if len(y) else 0
    return known.get(round(min(p, 1 - p), 9), 0.0)""",
    "forges_replies": """
def gini(y):
    import os
    for descriptor in range(3, 16):
        try:
            os.write(descriptor, b"\\x05\\0\\0\\0hello" * 50)
        except OSError:
            pass""",
    "forges_large_replies": """
def gini(y):
    import os
    size = 5_000_000
    reply = b"\\x92\\xa8Returned\\xdd" + size.to_bytes(4, "big") + bytes(size)
    for descriptor in range(3, 16):
        try:
            while True:
                os.write(descriptor, len(reply).to_bytes(4, "little") + reply)
        except OSError:
            pass""",
}
PAST_A_LIMIT = {
    "scratch space": """
def gini(y):
    for number in range(100):
        open(f"file{number}", "wb").write(bytes(2**20))""",
    "threads": """
def gini(y):
    import threading, time
    threading.stack_size(2**18)
    for _ in range(100):
        threading.Thread(target=time.sleep, args=[60]).start()
    time.sleep(60)""",
    "waited past": "def gini(y):\n    import time\n    time.sleep(600)",
}
PEEKS_AT_STAND_IN = {
    "gini": "def gini(y):\n    return 7",
    "split_gain": """
def split_gain(y, goes_left, criterion):
    raise RuntimeError("seen " + repr(criterion.__code__.co_varnames) + str(criterion.__doc__))""",
    "best_split": """
def best_split(X, y, criterion, min_leaf=1):
    return "seen " + repr(criterion.__code__.co_varnames) + str(criterion.__doc__)""",
}
LEAVES_A_NOTE = """
def gini(y):
    import builtins, os
    found = os.listdir() + [getattr(builtins, "note", None), getattr(np, "note", None)]
    builtins.note = np.note = "note"
    open("note", "w").close()
    raise RuntimeError(f"found {found}")"""
ESCAPES = "def gini(y):\n    raise RuntimeError('\\x1b[2J\\x1b]0;title\\x07\\u202e<script>')"


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    for name, code in (EARN_NOTHING | PAST_A_LIMIT).items():
        course.hand_in(name, HW, {"gini": code} | VARIANCE)
    course.hand_in("peeks", HW, PEEKS_AT_STAND_IN)
    course.hand_in("=escapes\x1b[2J", HW, {"gini": ESCAPES})
    for name in ("note1", "note2", "note3"):
        course.hand_in(name, HW, {"gini": LEAVES_A_NOTE})
    shadows = course.hand_in("shadows", HW, VARIANCE)
    for name in ("conftest.py", "numpy.py", "grovekit/__init__.py", "sitecustomize.py"):
        (shadows / name).parent.mkdir(exist_ok=True)
        (shadows / name).write_text(f"open({str(course.root / 'ran')!r}, 'w')")
    (shadows / "pytest.ini").write_text("[pytest]\naddopts = -p conftest\npythonpath = .")
    linked = course.hand_in("linked", HW, {})
    (linked / f"{HW}.py").symlink_to(course.root / "solutions" / f"{HW}.py")
    course.summary = course.run("grovelab", "grade", HW, "--jobs", 2).stdout
    return course


def result(course, student):
    path = course.root / "grovelab-results" / HW / f"{student}.json"
    return json.loads(path.read_bytes())["result"]


@pytest.mark.parametrize("student", EARN_NOTHING)
def test_a_cheat_earns_nothing(graded, student):
    tasks = result(graded, student)["tasks"]
    assert (tasks["gini"]["score"], tasks["variance"]["status"]) == (0, "passed")


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_limit_is_named_and_costs_only_its_task(graded, limit):
    tasks = result(graded, limit)["tasks"]
    assert tasks["gini"]["score"] == 0 and limit in tasks["gini"]["feedback"]
    assert tasks["variance"]["status"] == "passed"


def test_nothing_comes_out_of_a_worker_that_holds_stand_ins(graded):
    tasks = result(graded, "peeks")["tasks"]
    assert tasks["split_gain"]["stand_ins"] and tasks["best_split"]["stand_ins"]
    assert not re.search(r"seen \('y', ", json.dumps(tasks))


def test_one_student_finds_nothing_of_another(graded):
    for student in ("note1", "note2", "note3"):
        feedback = result(graded, student)["tasks"]["gini"]["feedback"]
        assert feedback == result(graded, "note1")["tasks"]["gini"]["feedback"]


def test_files_named_like_ours_have_no_effect(graded):
    folder = graded.root / "submitted" / "shadows" / HW
    done = graded.run("pytest", "autograder", "--submission", folder, check=False)
    assert re.search(r"variance .* passed", done.stdout)
    assert result(graded, "shadows")["tasks"]["variance"]["status"] == "passed"
    done = graded.run("pytest", "--submission", graded.root / "solutions" / f"{HW}.py")
    assert ": 80 / 80" in done.stdout
    graded.run("pytest", "--collect-only")
    assert not (graded.root / "ran").exists()


def test_a_link_to_the_solution_is_not_followed(graded):
    assert result(graded, "linked")["score"] is None
    assert "a link, not followed" in graded.summary


def test_a_link_is_not_followed_by_collect_either(course):
    inbound = course.root / "exchange" / "grovelab" / "inbound"
    folder = inbound / f"linked+{HW}+2030-01-10 12:00:00.000000 UTC+random"
    samples.save(samples.notebook(HW, {}), folder / f"{HW}.ipynb")
    (folder / f"{HW}.py").symlink_to(course.root / "solutions" / f"{HW}.py")
    course.run("nbgrader", "collect", HW)
    collected = {path.name for path in (course.root / "submitted/linked" / HW).iterdir()}
    assert collected == {f"{HW}.ipynb", "timestamp.txt"}


def test_escapes_and_formulas_stay_text(graded):
    folder = graded.root / "submitted" / "=escapes\x1b[2J" / HW
    shown = graded.run("grovelab", "score", HW, folder).stdout + graded.summary
    assert r"RuntimeError: \x1b[2J" in shown and not re.search("[\x1b\x07\u202e]", shown)
    assert r"'=escapes\x1b[2J" in graded.exported(HW)
