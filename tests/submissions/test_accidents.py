"""Every accident in one class, graded once by each way in."""

import contextlib
import json
import re
import shutil
from functools import cached_property

import nbformat
import psutil
import pytest

from grovelab import limits
from submissions.accidents import ACCIDENTS, PIXEL
from submissions.drafts import ANSWERS, ASSIGNMENT, NOTEBOOK, WRITTEN, Draft
from tools import samples

pytestmark = pytest.mark.xdist_group("accidents")

POINTS = samples.COURSE.points(ASSIGNMENT)
BY_NAME = {accident.name: accident for accident in ACCIDENTS}
QUICK = [accident.name for accident in ACCIDENTS if not accident.costly]
COSTLY = [accident.name for accident in ACCIDENTS if accident.costly]
ONE_OF_EACH_KIND = [*{BY_NAME[name].kind: name for name in reversed(QUICK)}.values()]
WITH_FEEDBACK = ["open_bracket", "empty_file", "with_pictures", "pasted_cell_by_cell"]
FOR_NBGRADER = sorted({*ONE_OF_EACH_KIND, *WITH_FEEDBACK})
FOR_PYTEST = ["in_a_zip", "script_open_bracket", "truncated", "endless_loop"]


class Class:
    """A course in which each student has had the accident that they are named after."""

    def __init__(self, course, names):
        self.course, self.names, self.drafts = course, names, {}
        self.temporary = course.root.with_name("temporary")
        self.temporary.mkdir()
        for name in names:
            draft = self.drafts[name] = Draft(course.root / "release" / ASSIGNMENT / NOTEBOOK)
            BY_NAME[name].happen(draft)
            draft.save(self.folder(name))
            (self.folder(name) / "timestamp.txt").write_text("2030-01-10 12:00:00 UTC")
        self.roles = roles(json.loads(draft.blank))
        self.handed_in = self.snapshot()

    def folder(self, name, step="submitted"):
        return self.course.root / step / name / ASSIGNMENT

    def snapshot(self):
        found = {path: path.stat() for path in (self.course.root / "submitted").rglob("*")}
        return {path: (stat.st_size, stat.st_ctime_ns) for path, stat in found.items()}

    def run(self, *command, **options):
        return self.course.run(*command, env={"TMPDIR": str(self.temporary)}, **options)

    @cached_property
    def scored(self):
        folders = map(self.folder, self.names)
        done = self.run(
            "grovelab", "score", ASSIGNMENT, "--json", "--jobs=1", *folders, check=False
        )
        assert done.stdout, done.stderr
        return dict(zip(self.names, json.loads(done.stdout)["submissions"], strict=True))

    @cached_property
    def summary(self):
        return self.run("grovelab", "grade", ASSIGNMENT, "--jobs=1", check=False).stdout

    @cached_property
    def autograde_log(self):
        return self.run("nbgrader", "autograde", ASSIGNMENT, check=False).stderr

    @cached_property
    def exported(self):
        return self.course.exported(ASSIGNMENT)

    def record(self, name):
        path = self.course.root / "grovelab-results" / ASSIGNMENT / f"{name}.json"
        return json.loads(path.read_bytes())

    def autograded(self, name):
        return json.loads((self.folder(name, "autograded") / NOTEBOOK).read_bytes())


@pytest.fixture(scope="module")
def classes(new_course):
    made = {}

    def get(names):
        if id(names) not in made:
            made[id(names)] = Class(new_course(), names)
        return made[id(names)]

    yield get
    for one in made.values():
        shutil.rmtree(one.course.root)


@pytest.fixture
def class_of(classes):
    return lambda name: classes(COSTLY if name in COSTLY else QUICK)


def rows(quick, everyone=BY_NAME):
    slow = [pytest.param(name, marks=pytest.mark.slow) for name in everyone if name not in quick]
    return pytest.mark.parametrize("name", [*quick, *slow])


def roles(notebook):
    """What the formgrader goes by."""
    return [c["metadata"]["nbgrader"] for c in notebook["cells"] if "nbgrader" in c["metadata"]]


def statuses(accident):
    return (
        dict.fromkeys(POINTS, "not_attempted")
        | dict.fromkeys(ANSWERS, "passed")
        | dict.fromkeys(accident.loses.split(), "failed")
        | dict.fromkeys(accident.blank.split(), "not_attempted")
    )


def assert_outcome(accident, result):
    notes = " ".join(result["notes"])
    if accident.unreadable:
        assert (result["status"], result["score"]) == ("unreadable", None), notes
        assert accident.unreadable in notes
        return
    assert result["status"] == "graded", result["error"] or notes
    assert accident.note in notes
    for task, status in statuses(accident).items():
        mark = result["tasks"][task]
        assert mark["status"] == status, f"{task}: {mark['feedback']}"
        assert (mark["score"] == POINTS[task]) == (status == "passed")
        assert status != "failed" or accident.says in mark["feedback"]


def assert_stored(accident, students):
    """The stored result, the export, and the autograded notebook's written answers."""
    record, row = students.record(accident.name), students.exported[accident.name]
    result = record["result"]
    assert_outcome(accident, result)
    notebook = students.autograded(accident.name)
    assert nbformat.validator.isvalid(notebook)
    assert roles(notebook) == students.roles
    if accident.unreadable:
        assert row["score"] == ""
        return
    assert float(row["raw_score"]) == pytest.approx(result["score"])
    attention = " ".join(result["attention"])
    assert accident.attention in attention if accident.attention else not attention
    sources = {cell["id"]: "".join(cell["source"]) for cell in notebook["cells"]}
    for question in WRITTEN:
        state, text = (
            record["written"][question],
            students.drafts[accident.name].written.get(question),
        )
        if question.removeprefix("question-") in accident.misplaced.split():
            assert state is None
            assert text is None or text in "\n".join(sources.values())
        else:
            assert state and text in sources[question] if text else state == ""


def test_accidents_have_names_of_their_own():
    assert len(BY_NAME) == len(ACCIDENTS)


@rows(QUICK)
def test_score(class_of, name):
    assert_outcome(BY_NAME[name], class_of(name).scored[name])


@rows(QUICK)
def test_grade(class_of, name):
    students, accident = class_of(name), BY_NAME[name]
    assert f"graded {len(students.names)} of {len(students.names)}" in students.summary
    assert_stored(accident, students)
    assert students.record(name)["result"] | {"path": ""} == students.scored[name] | {"path": ""}
    is_listed = f"\n  {name}: " in students.summary
    assert is_listed == bool(accident.unreadable or accident.attention)


REST_FOR_NBGRADER = [name for name in BY_NAME if name not in FOR_NBGRADER]


@rows(FOR_NBGRADER)
def test_stock_autograde(classes, name):
    students = classes(FOR_NBGRADER if name in FOR_NBGRADER else REST_FOR_NBGRADER)
    assert "Traceback" not in students.autograde_log
    assert_stored(BY_NAME[name], students)


@rows(FOR_PYTEST, ONE_OF_EACH_KIND)
def test_pytest(class_of, name):
    students, accident = class_of(name), BY_NAME[name]
    options = ["--submission", students.folder(name), "--assignment", ASSIGNMENT]
    done = students.run("pytest", "autograder", "-q", *options, check=False)
    assert done.returncode == 1  # half of the tasks are never attempted
    table = dict(re.findall(r"^  (\w+) +[\d.]+ / [\d.]+ +([a-z ]+)", done.stdout, re.MULTILINE))
    wanted = {task: status.replace("_", " ") for task, status in statuses(accident).items()}
    assert table == ({} if accident.unreadable else wanted)
    assert all(
        words in done.stdout for words in (accident.unreadable, accident.says, accident.note)
    )


def test_grading_leaves_the_submissions_and_the_machine_as_they_were(classes):
    students = classes(QUICK)
    assert students.summary and students.scored
    assert students.snapshot() == students.handed_in
    assert not list(students.temporary.iterdir())
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            traces = [process.cwd(), *process.cmdline(), *process.environ().values()]
            assert not any(str(students.temporary) in trace for trace in traces)


def test_a_clean_student_gets_the_same_result_alone(classes):
    students = classes(QUICK)
    done = students.run("grovelab", "score", ASSIGNMENT, "--json", students.folder("clean"))
    assert json.loads(done.stdout)["submissions"] == [students.scored["clean"]]
    assert students.scored["clean"]["score"] == sum(POINTS[task] for task in ANSWERS)
    assert students.scored["clean"]["notes"] == []


def test_saved_text_is_capped_and_pictures_are_kept(classes):
    students = classes(QUICK)
    assert students.summary

    def outputs(name):
        return [o for cell in students.autograded(name)["cells"] for o in cell.get("outputs", ())]

    longest = max(len(output["text"]) for output in outputs("saved_output"))
    assert limits.OUTPUT_CHARACTERS <= longest < limits.OUTPUT_CHARACTERS + 100
    assert sum("data" in output for output in outputs("three_megabytes_of_pictures")) == 3


def test_stock_feedback_shows_marks_causes_and_the_students_work(classes):
    students = classes(FOR_NBGRADER)
    assert students.autograde_log
    pages = {}
    others = ",".join(name for name in FOR_NBGRADER if name not in WITH_FEEDBACK)
    students.run(
        "nbgrader",
        "generate_feedback",
        ASSIGNMENT,
        f"--CourseDirectory.student_id_exclude={others}",
    )
    for name in WITH_FEEDBACK:
        pages[name] = (students.folder(name, "feedback") / f"{ASSIGNMENT}.html").read_text("utf-8")
    assert "cell 8</bdi>: look at line 2" in pages["open_bracket"]
    assert "is empty" in pages["empty_file"] and "not a zero" in pages["empty_file"]
    assert pages["with_pictures"].count(f"data:image/png;base64,{PIXEL}") == 2
    assert all(text in pages["pasted_cell_by_cell"] for text in WRITTEN.values())
