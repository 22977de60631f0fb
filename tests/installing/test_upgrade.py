"""Each test makes an earlier edition out of today's, edits the course, and upgrades it."""

import grp
import itertools
import json
import os
import shutil
import signal
import stat

import pytest
from filelock import FileLock

from editions import contents, earlier_course
from grovelab.authoring.build import build
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from grovelab.installing import sharing
from grovelab.installing.merging import merge
from grovelab.installing.upgrade import upgrade
from tools import samples

HW = "hw4_adaboost"
LESSON, SOLUTION, MASTER = f"source/{HW}.md", f"solutions/{HW}.py", f"source/{HW}/{HW}.ipynb"
GRADER = f"autograder/graders/{HW}/mistakes.py"
TODAY = samples.COURSE.files()
FAULT = b"# A fault that today's edition has mended.\n"
MINE = b"# My own line.\n"
MY_TASK = b'''

def twice(x: float) -> float:
    """Twice x."""
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION
'''
MY_GRADER = b"""
from grovelab.checks import call, check

@check("twice", general=True)
def test_twice(rng):
    yield call(rng.normal())
"""
MY_CELL = b'\n```python task="twice" points=1\ncheck("twice", example(1.0, gives=2.0))\n```\n'


def faulty(*names):
    return lambda files: files.update({name: FAULT + files[name] for name in names})


def without_the_assignment(files):
    for name in [name for name in files if HW in name]:
        del files[name]


def append(course, name, data):
    with (course.root / name).open("ab") as file:
        file.write(data)


def read(course, name):
    return (course.root / name).read_bytes()


def upgraded(course):
    said = "\n".join(upgrade(course).remarks)
    course.require_current()
    return said


def release(course, notebook, name=HW):
    folder = course.root / "release" / name
    folder.mkdir(parents=True)
    (folder / f"{name}.ipynb").write_bytes(notebook)


def test_unedited_files_are_replaced_added_and_removed(tmp_path):
    def change(files):
        faulty("autograder/conftest.py", "pytest.ini")(files)
        without_the_assignment(files)
        files["autograder/graders/gone/rules.py"] = FAULT

    course = earlier_course(tmp_path, change)
    conftest = tmp_path / "autograder/conftest.py"
    conftest.write_bytes(conftest.read_bytes().replace(b"\n", b"\r\n"))  # saved, not edited
    assert "your" not in upgraded(course)
    assert course.files() == TODAY
    assert FAULT not in read(course, "pytest.ini")
    assert not (course.graders / "gone").exists()


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_an_edit_is_merged_and_named(newline, tmp_path):
    course = earlier_course(tmp_path, faulty(GRADER))
    mine = (read(course, GRADER) + MINE).replace(b"\n", newline)
    (tmp_path / GRADER).write_bytes(mine)
    assert f"Merged your edits with the new {GRADER}" in upgraded(course)
    assert read(course, GRADER) == TODAY[GRADER] + MINE
    assert [path.read_bytes() for path in tmp_path.rglob("*.yours")] == [mine]


def test_a_clash_leaves_your_file_whole_and_is_named_until_it_is_settled(tmp_path):
    course = earlier_course(tmp_path, faulty(GRADER))
    mine = MINE + TODAY[GRADER]
    (tmp_path / GRADER).write_bytes(mine)
    assert f"Kept your {GRADER}, WITHOUT" in upgraded(course)
    assert read(course, GRADER) == mine
    (conflict,) = tmp_path.rglob("*.conflict")
    assert b"<<<<<<< yours\n" + MINE in conflict.read_bytes()
    assert conflict.name in upgraded(course)
    conflict.unlink()
    assert upgraded(course) == "The course is up to date."


def test_your_own_task_and_grader_stay_and_are_built_in(tmp_path):
    course = earlier_course(tmp_path, faulty(LESSON, SOLUTION))
    own_grader = f"autograder/graders/{HW}/test_twice.py"
    for name, data in {SOLUTION: MY_TASK, LESSON: MY_CELL, own_grader: MY_GRADER}.items():
        append(course, name, data)
    build(course, [HW], check=False, force=False)
    assert FAULT.strip() in read(course, MASTER)
    assert "by hand" not in upgraded(course)
    assert FAULT.strip() not in read(course, MASTER)
    assert course.points(HW) == samples.COURSE.points(HW) | {"twice": 1}
    assert read(course, own_grader) == MY_GRADER
    assert build(course, [HW], check=True, force=False) == []


@pytest.mark.parametrize("name", [MASTER, f"assignments/{HW}.ipynb", f"assignments/{HW}.py"])
def test_a_generated_file_edited_by_hand_is_kept(name, tmp_path):
    course = earlier_course(tmp_path, faulty(LESSON))
    mine = read(course, name).replace(b"import numpy as np", b"import numpy as np  # mine", 1)
    (tmp_path / name).write_bytes(mine)
    assert f"Kept your {name}, edited by hand" in upgraded(course)
    assert read(course, name) == mine


def test_a_lesson_that_cannot_be_built_is_named_and_the_rest_is_upgraded(tmp_path):
    course = earlier_course(tmp_path, faulty(GRADER))
    append(course, LESSON, MY_CELL)
    outcome = upgrade(course)
    assert not outcome.is_buildable
    assert f"{tmp_path / LESSON}: the solution has no function twice" in "".join(outcome.remarks)
    assert (read(course, GRADER), read(course, MASTER)) == (TODAY[GRADER], TODAY[MASTER])


def test_edits_and_deletions_follow_a_renamed_file(tmp_path):
    deleted = f"autograder/graders/{HW}/right/loops.py"

    def change(files):
        files["autograder/graders/edited.py"] = FAULT + files.pop(GRADER)
        files["autograder/graders/deleted.py"] = FAULT + files.pop(deleted)
        files["autograder/graders/withdrawn.py"] = FAULT

    course = earlier_course(tmp_path, change)
    append(course, "autograder/graders/edited.py", MINE)
    append(course, "autograder/graders/withdrawn.py", MINE)
    (course.graders / "deleted.py").unlink()
    said = upgraded(course)
    assert all(name in said for name in ("edited.py", GRADER, deleted, "withdrawn.py"))
    expected = {GRADER: TODAY[GRADER] + MINE, "autograder/graders/withdrawn.py": FAULT + MINE}
    assert course.files() == {n: data for n, data in TODAY.items() if n != deleted} | expected


@pytest.mark.parametrize("is_released", [True, False])
def test_a_withdrawn_assignment_stays_only_if_it_is_in_use(is_released, tmp_path):
    copy = {name.replace(HW, "hw0_old"): data for name, data in TODAY.items() if HW in name}
    course = earlier_course(tmp_path, lambda files: files.update(copy))
    if is_released:
        release(course, TODAY[f"assignments/{HW}.ipynb"], "hw0_old")
    upgraded(course)
    assert course.files().keys() == (TODAY | copy if is_released else TODAY).keys()


def with_another_task(files):
    master = json.loads(files[MASTER])
    graded = {"grade": True, "grade_id": "check-withdrawn", "points": 1}
    master["cells"].append({"source": "", "metadata": {"nbgrader": graded}})
    files[MASTER] = json.dumps(master).encode()


def refused(course, complaint, source=None):
    before = contents(course.root)
    with pytest.raises(GrovelabError, match=complaint):
        upgrade(course, source)
    assert contents(course.root) == before


def test_a_task_that_students_have_is_not_taken_away(tmp_path):
    course = earlier_course(tmp_path, with_another_task)
    release(course, read(course, MASTER))
    refused(course, "released with the task withdrawn")


def test_your_assignment_is_not_taken_over_by_a_new_one_of_its_name(tmp_path):
    course = earlier_course(tmp_path, without_the_assignment)
    (tmp_path / "source" / HW / "mine.ipynb").write_text("{}")
    refused(course, f"adds {HW}")


def test_nothing_changes_during_grading_or_without_the_source(tmp_path):
    course = earlier_course(tmp_path, faulty(GRADER))
    refused(course, "--from", source=str(tmp_path / "nowhere"))
    with FileLock(tmp_path / "grovelab-results" / HW / ".lock"):  # where 0.1.0 holds it
        refused(course, "being graded")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can enter another's private course")
def test_root_does_not_take_a_private_course_from_its_owner(tmp_path):
    course = earlier_course(tmp_path, faulty(GRADER))
    os.chown(course.graders, 12345, -1)
    refused(course, "as the course's owner")


@pytest.mark.parametrize("is_shared", [True, False])
def test_new_files_are_as_open_as_the_course_under_any_umask(is_shared, tmp_path):
    def change(files):
        without_the_assignment(files)
        faulty("autograder/conftest.py")(files)

    course = earlier_course(tmp_path, change)
    for folder in (course.graders / HW, course.master(HW).parent):
        shutil.rmtree(folder)
    if is_shared:
        sharing.share(tmp_path, grp.getgrgid(os.getgid()).gr_name)
    umask = os.umask(0o077 if is_shared else 0)
    try:
        upgraded(course)
    finally:
        os.umask(umask)
    for path in [*tmp_path.glob("autograder/**/*"), *tmp_path.glob("source/**/*")]:
        if path.name != "seed.txt":
            assert path.stat().st_mode & 0o066 == (0o060 if is_shared else 0), path
            assert path.is_file() or bool(path.stat().st_mode & stat.S_ISGID) == is_shared, path


def killed_upgrade(course, renames):
    """Upgrades in a process that is killed as it is about to rename a file once too often."""
    if (child := os.fork()) == 0:
        count, rename = itertools.count(), os.replace

        def replace(*paths, **options):
            if next(count) == renames:
                os.kill(os.getpid(), signal.SIGKILL)
            rename(*paths, **options)

        try:
            os.replace = replace
            upgrade(course)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.fixture
def edited_course(tmp_path):
    def change(files):
        faulty(GRADER, "autograder/conftest.py")(files)
        files["autograder/graders/moved.py"] = files.pop("autograder/graders/data.py")

    course = earlier_course(tmp_path / "before", change)
    append(course, GRADER, MINE)
    append(course, "autograder/graders/moved.py", MINE)
    return lambda name: Course(shutil.copytree(course.root, tmp_path / name))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_an_upgrade_killed_at_any_point_is_refused_and_then_repeated(edited_course):
    undisturbed = edited_course("undisturbed")
    said = upgraded(undisturbed)
    for renames in itertools.count():
        course = edited_course(f"killed-{renames}")
        if not killed_upgrade(course, renames):
            break
        with pytest.raises(GrovelabError, match="grovelab upgrade"):
            course.require_current()
        assert upgraded(course) == said
        assert contents(course.root) == contents(undisturbed.root)
    assert renames > 5


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_an_edit_made_after_the_kill_is_kept_too(edited_course):
    course = edited_course("killed")
    assert killed_upgrade(course, renames=8)
    assert FAULT not in read(course, GRADER)
    append(course, GRADER, b"# Later.\n")
    upgraded(course)
    assert read(course, GRADER) == TODAY[GRADER] + MINE + b"# Later.\n"


START = b"def first():\n    x = 1\n    return x\n"


def test_functions_that_both_add_at_the_end_are_both_kept():
    mine, new = b"\n\ndef mine():\n    return 2\n", b"\n\ndef new():\n    return 2\n"
    assert merge("a.py", START, START + mine, START + new) == (START + mine + new, True)


@pytest.mark.parametrize(
    ("mine", "new"),
    [
        (START + b"\n\ndef f():\n    return 2\n", START + b"\n\ndef f():\n    return 3\n"),
        (START.replace(b"1\n", b"1\n    x /= 2\n"), START.replace(b"1\n", b"1\n    x *= 0.5\n")),
        (b"def f(): ...\n" + START, START + b"def f(): pass\n"),
        (START + b"\0", START + b"\0\0"),
    ],
    ids=["one name twice", "one mend twice", "one name far apart", "not text"],
)
def test_changes_that_cannot_both_stand_are_a_clash(mine, new):
    assert not merge("a.py", START, mine, new).is_clean
