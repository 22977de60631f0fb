"""Each expected failure is one line with its cause and its remedy, and loses nothing."""

import contextlib
import shutil
import sqlite3
import subprocess

import pytest

from courses import WITHOUT_PRIVILEGES, SampleCourse
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError, explain
from tools import samples

HW = "hw1_trees"
GRADE = f"grovelab grade {HW} --force"
GENERATE = f"nbgrader generate_assignment {HW} --force"
AUTOGRADE = f"nbgrader autograde {HW} --force"
FEEDBACK = f"nbgrader generate_feedback {HW} --force"
COLLECT = f"nbgrader collect {HW} --update --ExchangeCollect.check_owner=False"
SCORE = f"grovelab score {HW} solutions/{HW}.py"
SEED = "autograder/seed.txt"
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    folder = course.hand_in("ada", HW, samples.answers(HW))
    (folder / "submission_secret.txt").write_text("secret")
    course.run(*GRADE.split())
    course.run(*FEEDBACK.split())
    hand_in = course.root / f"exchange/grovelab/inbound/ada+{HW}+2031-01-01 12:00:00 UTC+random"
    samples.save(samples.notebook(HW, {}), hand_in / f"{HW}.ipynb")
    (hand_in / "timestamp.txt").write_text("2031-01-01 12:00:00 UTC")
    return course


@pytest.fixture
def course(graded, tmp_path):
    return SampleCourse(shutil.copytree(graded.root, tmp_path / "course"))


def work(root):
    folders = "submitted", "autograded", "feedback", "release", "grovelab-results"
    paths = (path for folder in folders for path in (root / folder).rglob("[!.]*"))
    return {path: path.read_bytes() for path in paths if path.is_file()}


def complaint(done):
    """The one line that a failed command gave, apart from nbgrader's routine ones."""
    routine = "| INFO]", "not recognized by", "nbgrader collect failed"
    lines = [line for line in done.stderr.splitlines() if not any(r in line for r in routine)]
    assert done.returncode == 1 and len(lines) == 1, done.stderr
    return lines[0]


def refusal(course, command):
    before = work(course.root)
    line = complaint(course.run(*WITHOUT_PRIVILEGES, *command.split(), check=False))
    assert work(course.root) == before
    return line


def cut_short(path):
    path.chmod(0o644)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2] + b"\xe9")


@pytest.mark.parametrize(
    "command", [GENERATE, *(pytest.param(c, marks=slow) for c in (GRADE, AUTOGRADE, COLLECT))]
)
def test_a_locked_gradebook(course, command):
    with contextlib.closing(sqlite3.connect(course.root / "gradebook.db")) as other:
        other.execute("BEGIN EXCLUSIVE" if command == COLLECT else "BEGIN IMMEDIATE")
        assert "locked by another program. Close" in refusal(course, command)


@pytest.mark.parametrize(
    ("name", "command", "remedy"),
    [
        ("gradebook.db", GRADE, "restore a backup"),
        ("gradebook.db", "nbgrader export", "restore a backup"),
        pytest.param("gradebook.db", COLLECT, "restore a backup", marks=slow),
        pytest.param("gradebook.db", FEEDBACK, "restore a backup", marks=slow),
        (f"source/{HW}/{HW}.ipynb", GENERATE, "grovelab build --force"),
        (f"source/{HW}/{HW}.ipynb", f"grovelab build {HW}", "grovelab build --force"),
        (f"assignments/{HW}.ipynb", SCORE, "grovelab build --force"),
        (f"source/{HW}.md", f"grovelab build {HW}", "Save it as UTF-8"),
        (f"solutions/{HW}.py", f"grovelab build {HW}", "Save it as UTF-8"),
        (f"release/{HW}/{HW}.ipynb", GRADE, GENERATE),
        pytest.param(f"release/{HW}/{HW}.ipynb", AUTOGRADE, GENERATE, marks=slow),
        (SEED, SCORE, "Restore it"),
    ],
)
def test_a_damaged_file(course, name, command, remedy):
    cut_short(course.root / name)
    line = refusal(course, command)
    assert name in line and remedy in line


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("autograded", GRADE),
        ("release", GENERATE),
        ("submitted", COLLECT),
        pytest.param("feedback", FEEDBACK, marks=slow),
        pytest.param("gradebook.db", AUTOGRADE, marks=slow),
    ],
)
def test_a_read_only_folder(course, name, command):
    subprocess.run(["chmod", "-R", "a-w", course.root / name], check=True)
    line = refusal(course, command)
    assert name in line and "run the command again" in line


@pytest.mark.parametrize(
    "command", [COLLECT, *(pytest.param(c, marks=slow) for c in (GRADE, AUTOGRADE, FEEDBACK))]
)
def test_a_full_disk(course, tmp_path, command):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("A small disk needs a mount namespace.")
    script = f"""
        mkdir ../small && mount -t tmpfs -o size=20m small ../small && cp -a . ../small
        cd ../small && cat /dev/zero > filler 2> /dev/null
        {command}
        status=$?
        diff -r submitted ../course/submitted >&2
        exit $status
    """
    done = course.run("unshare", "-rm", "sh", "-c", script, check=False)
    assert "The disk is full. Free some space" in complaint(done)


def test_a_failure_half_way_through_a_converter_has_no_traceback(course):
    shutil.rmtree(course.root / "feedback" / "ada" / HW)
    (course.root / "feedback" / "ada").chmod(0o555)
    said = course.run(*WITHOUT_PRIVILEGES, *FEEDBACK.split(), check=False).stderr
    assert said.count("feedback/ada/hw1_trees': Permission denied") == 1
    assert "Traceback" not in said


def test_a_bug_is_not_explained_away():
    database = sqlite3.connect(":memory:")
    with contextlib.closing(database), pytest.raises(sqlite3.OperationalError) as wrong_query:
        database.execute("SELEKT")
    assert explain(wrong_query.value) is None and explain(KeyError("x")) is None


@pytest.mark.parametrize(
    "command",
    [GRADE, "grovelab init .", *(pytest.param(c, marks=slow) for c in (SCORE, AUTOGRADE))],
)
def test_a_graded_course_never_gets_a_new_seed(course, command):
    (course.root / SEED).unlink()
    assert f"{SEED} is missing, but work was graded with it. Restore" in refusal(course, command)
    assert not (course.root / SEED).exists()


def test_only_a_course_with_no_trace_of_grading_gets_a_seed(course):
    (course.root / SEED).unlink()
    for trace in ("grovelab-results", "autograded"):
        with pytest.raises(GrovelabError, match="is missing"):
            Course(course.root).seed(create=True)
        shutil.rmtree(course.root / trace)
    assert Course(course.root).seed() == 0
    assert Course(course.root).seed(create=True) == int((course.root / SEED).read_text())


@slow
def test_a_cut_autograded_notebook_is_named_and_made_again(course):
    notebook = course.root / f"autograded/ada/{HW}/{HW}.ipynb"
    notebook.chmod(0o644)
    notebook.write_bytes(notebook.read_bytes()[:50])
    said = course.run(*FEEDBACK.split(), check=False).stderr
    assert (
        "No page for ada" in said
        and "damaged. Run `grovelab grade" in said
        and "Traceback" not in said
    )
    course.run("grovelab", "grade", HW)
    course.run(*FEEDBACK.split())
