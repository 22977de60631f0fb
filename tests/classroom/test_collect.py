"""`nbgrader collect`: nobody's files stop the class, and nothing that it replaces is lost."""

import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from nbgrader.apps import NbGraderAPI

from courses import WITHOUT_PRIVILEGES
from grovelab import limits
from grovelab.classroom.room import Classroom
from grovelab.course.layout import Course

HW = "hw1_trees"
SCRIPT = f"{HW}.py"


def day(number):
    return f"2020-01-{number:02} 12:00:00.000000 UTC"


def submit(course, student, at, text=None):
    """Leaves in the exchange what `nbgrader submit` would."""
    folder = course.root / "exchange/grovelab/inbound" / f"{student}+{HW}+{at}+random"
    folder.mkdir(parents=True)
    (folder / SCRIPT).write_text(text or at)
    (folder / "timestamp.txt").write_text(at)
    (folder / "submission_secret.txt").write_text(f"the secret of {at}")
    return folder


def press_collect(course, **settings):
    """As the formgrader's button does. Returns its log."""
    room = Classroom.open(Course(course.root))
    room.config.ExchangeCollect.update(settings)
    outcome = NbGraderAPI(room.folders, config=room.config).collect(HW)
    assert outcome["success"], outcome
    return outcome["log"]


def folder_of(course, student):
    return course.root / "submitted" / student / HW


def collected(course):
    return {p.parts[-3]: p.read_text() for p in course.root.glob(f"submitted/*/{HW}/{SCRIPT}")}


def replaced(course, student):
    shelves = course.root.glob(f"imports/{HW}/replaced/{student}/*/submitted/{SCRIPT}")
    return [path.read_text() for path in sorted(shelves)]


def nest(folder, depth):
    subprocess.run(["mkdir", "-p", "d/" * depth], cwd=folder, check=True)


def replace_with(path, make):
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    make(path)


def sparse(path):
    with path.open("wb") as file:
        file.truncate(10**12)


LONG_PATH = """
import os
for _ in range(30):
    os.mkdir("d" * 200)
    os.chdir("d" * 200)
open("file", "w")
"""
REFUSED = {
    "deep": lambda folder: nest(folder, 600),
    "long_path": lambda folder: subprocess.run(
        [sys.executable, "-c", LONG_PATH], cwd=folder, check=True
    ),
    "closed_file": lambda folder: (folder / SCRIPT).chmod(0),
    "closed_folder": lambda folder: (folder / "inner").mkdir(0),
    "closed": lambda folder: folder.chmod(0),
    "huge": lambda folder: [os.truncate(folder / n, 6 * 10**7) for n in (SCRIPT, "timestamp.txt")],
    "link": lambda folder: replace_with(folder, lambda path: path.symlink_to("/")),
    "pipe": lambda folder: replace_with(folder, os.mkfifo),
}
MENDED = {
    "no_date": lambda folder: (folder / "timestamp.txt").write_text("not a date"),
    "binary_date": lambda folder: (folder / "timestamp.txt").write_bytes(b"\xff\0"),
    "backdated": lambda folder: (folder / "timestamp.txt").write_text(day(1)),
    "undated": lambda folder: (folder / "timestamp.txt").unlink(),
    "folder_date": lambda folder: replace_with(folder / "timestamp.txt", Path.mkdir),
    "inner_pipe": lambda folder: os.mkfifo(folder / "pipe\x1b[2J"),
    "inner_loop": lambda folder: (folder / "loop").symlink_to("."),
    "sparse": lambda folder: sparse(folder / "data"),
}


def test_odd_hand_ins_are_named_and_the_others_are_collected(course):
    for student in [*REFUSED, *MENDED, "plain"]:
        submit(course, student, day(1))
    press_collect(course)
    for student, damage in (REFUSED | MENDED).items():
        damage(submit(course, student, day(2)))
    (submit(course, "plain", day(2)) / os.fsdecode(b"caf\xe9.txt")).touch()
    odd_ids = [os.fsdecode(b"caf\xe9"), "two\nlines", "", "*", "[ab]", "x" * 150]
    for student in odd_ids:
        submit(course, student, day(2))
    submit(course, "timeless", "not a date")
    nest(submit(course, "first_try", day(2)), 600)

    command = *WITHOUT_PRIVILEGES, "nbgrader", "collect", HW, "--update"
    said = course.run(*command, "--ExchangeCollect.check_owner=False").stderr

    assert collected(course) == dict.fromkeys(REFUSED, day(1)) | dict.fromkeys(
        [*MENDED, "plain"], day(2)
    )
    warnings = [line for line in said.splitlines() if "WARNING" in line]
    for student in [*REFUSED, *MENDED, "first_try"]:
        assert sum(f" {student}'s " in line for line in warnings) == 1, student
    assert len(warnings) == len(REFUSED) + len(MENDED) + len(odd_ids) + 2
    assert "\x1b" not in said and "Traceback" not in said
    room = Classroom.open(Course(course.root))
    assert {room.timestamp(HW, student) for student in MENDED} == {datetime(2020, 1, 2, 12)}
    assert replaced(course, "plain") == [day(1)]

    course.run("grovelab", "grade", HW, "--student", "first_try", check=False)
    assert course.exported(HW)["first_try"]["score"] == ""
    submit(course, "first_try", day(3))
    press_collect(course)
    assert collected(course)["first_try"] == day(3)


def test_the_last_readable_hand_in_is_taken(course, monkeypatch):
    monkeypatch.setattr(limits, "COLLECTED_ENTRIES", 3)
    submit(course, "sam", day(1))
    (submit(course, "sam", day(2)) / "fourth").touch()
    assert "It has over 3 files" in press_collect(course)
    assert collected(course) == {"sam": day(1)}


@pytest.mark.parametrize("was_collected", [False, True])
def test_an_emailed_notebook_gives_way_only_to_later_work(course, was_collected):
    submit(course, "sam", day(1))
    if was_collected:
        press_collect(course)
    submit(course, "sam", day(2))
    folder_of(course, "sam").mkdir(parents=True, exist_ok=True)
    (folder_of(course, "sam") / SCRIPT).write_text("e-mailed")
    assert "changed by hand" in press_collect(course)
    assert collected(course) == {"sam": "e-mailed"}

    submit(course, "sam", f"{datetime.now(UTC):%F %T.%f} UTC", "later")
    assert f"kept in imports/{HW}/replaced/sam/1" in press_collect(course)
    assert (collected(course), replaced(course, "sam")) == ({"sam": "later"}, ["e-mailed"])


def test_a_timestamp_that_staff_wrote_stands(course):
    submit(course, "forgiven", day(5))
    submit(course, "emailed", day(5))
    press_collect(course)
    (folder_of(course, "forgiven") / SCRIPT).write_text("repaired")
    (folder_of(course, "forgiven") / "timestamp.txt").write_text(day(4))
    (folder_of(course, "emailed") / "timestamp.txt").write_text("2020-01-06 21:30 UTC")
    (folder_of(course, "emailed") / SCRIPT).write_text("e-mailed")
    for before_duedate in (False, True):
        press_collect(course, before_duedate=before_duedate)
        assert (folder_of(course, "forgiven") / "timestamp.txt").read_text() == day(4)
        assert collected(course) == {"forgiven": "repaired", "emailed": "e-mailed"}


def test_an_emailed_notebook_stays_after_the_exchange_was_cleared(course):
    for student in ("emailed", "other"):
        submit(course, student, day(1))
    press_collect(course)
    shutil.rmtree(course.root / "exchange/grovelab/inbound")
    (course.root / "exchange/grovelab/inbound").mkdir()
    assert "No submissions" in press_collect(course)
    for student in ("emailed", "other"):
        submit(course, student, day(2))
    (folder_of(course, "emailed") / SCRIPT).write_text("e-mailed")
    press_collect(course)
    assert collected(course) == {"emailed": "e-mailed", "other": day(2)}


def test_before_duedate_goes_back_and_keeps_the_later_work(course):
    for number in (1, 2, 4):
        submit(course, "sam", day(number))
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(HW, duedate=day(3))
    press_collect(course)
    for _ in range(2):
        press_collect(course, before_duedate=True)
        assert (collected(course), replaced(course, "sam")) == ({"sam": day(2)}, [day(4)])


def test_a_hand_in_that_was_still_arriving_is_taken_again(course):
    folder = submit(course, "sam", day(1))
    waiting = shutil.move(folder, course.root / "waiting")
    folder.mkdir()
    press_collect(course)
    shutil.copytree(waiting, folder, dirs_exist_ok=True)
    press_collect(course)
    assert collected(course) == {"sam": day(1)}


KILL = """
import os, signal, sys
left = [{}]
def kill_at_a_move(event, arguments):
    if event == "os.rename" and "sam" in str(arguments[0]):
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(kill_at_a_move)
"""


@pytest.mark.parametrize("move", [2, 3])
def test_a_killed_run_loses_nothing_and_can_be_repeated(course, move):
    submit(course, "sam", day(1))
    press_collect(course)
    submit(course, "sam", day(2))
    config = course.root / "nbgrader_config.py"
    usual = config.read_text()
    config.write_text(usual + KILL.format(move))
    assert course.run("nbgrader", "collect", HW, "--update", check=False).returncode == -9
    assert [*collected(course).values(), *replaced(course, "sam")] == [day(1)]
    config.write_text(usual)
    press_collect(course)
    assert (collected(course), replaced(course, "sam")) == ({"sam": day(2)}, [day(1)])
