"""A course that Grovelab 0.1.0 made is upgraded in mid-term, and loses nothing."""

from courses import SampleCourse
from editions import contents, first_edition_course
from grovelab.installing.upgrade import upgrade
from tools import samples

HW = "hw4_adaboost"
EDIT = "Office hours are on Tuesdays."
SHIPPED_FOLDERS = ("assignments/", "autograder/", "solutions/", "source/", "pytest.ini")


def marks(course):
    with course.gradebook() as gradebook:
        return {
            submission.student_id: {
                "score": submission.score,
                "needs marking": submission.needs_manual_grade,
                "grades": {
                    grade.name: (grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
                    for grade in submission.notebooks[0].grades
                },
                "comments": {c.name: c.manual_comment for c in submission.notebooks[0].comments},
            }
            for submission in gradebook.assignment_submissions(HW)
        }


def records_of_the_term(root):
    return {
        name: data
        for name, data in contents(root).items()
        if not name.startswith(SHIPPED_FOLDERS) or name == "autograder/seed.txt"
    }


def test_upgrading_and_regrading_lose_nothing(tmp_path):
    layout = first_edition_course(tmp_path / "course")
    course = SampleCourse(layout.root)
    marks_before, records_before = marks(course), records_of_the_term(course.root)
    assert {student: mark["score"] for student, mark in marks_before.items()} == {
        "marked": 96.5,
        "overridden": 89,
        "unmarked": 80,
    }
    assert "grovelab upgrade" in course.run("grovelab", "grade", HW, check=False).stderr

    said = course.run("grovelab", "upgrade").stdout
    assert records_of_the_term(course.root) == records_before
    named = [line for line in said.splitlines() if line.startswith(("Kept", "Merged"))]
    assert len(named) == 1 and f"source/{HW}.md" in named[0], said
    for path in (layout.lesson(HW), layout.master(HW), layout.stub(HW, ".ipynb")):
        assert EDIT in path.read_text()
    edited = {path.relative_to(course.root).as_posix() for path in layout.generated(HW)}
    today, upgraded = samples.COURSE.files(), layout.files()
    assert upgraded.keys() == today.keys()
    assert {name for name in today if upgraded[name] != today[name]} <= {f"source/{HW}.md", *edited}
    assert "no:cacheprovider" not in (course.root / "pytest.ini").read_text()
    course.run("grovelab", "build", HW, "--check")

    exported = {student: row["score"] for student, row in course.exported(HW).items()}
    assert exported == {"marked": "96.5", "overridden": "89.0", "unmarked": ""}

    # Each is graded anew, since the engine and the graders are not those that gave the marks.
    assert "graded 3 of 3" in course.run("grovelab", "grade", HW).stdout
    assert marks(course) == marks_before
    assert upgrade(layout).remarks[0] == "The course is up to date."
