"""One class, from release to export."""

from datetime import UTC, datetime

from courses import run
from tools import samples
from tools.demo import student_home

HW = "hw4_adaboost"
RIGHT = samples.answers(HW)
NO_MARGINS = {task: code for task, code in RIGHT.items() if task != "margins"}
RARELY_WRONG = RIGHT | {
    "stump_weight": RIGHT["stump_weight"].replace(
        "    error = min(", "    assert error != 0.4321\n    error = min("
    )
}
NEW_CHECK = '''
from grovelab.checks import call, check

@check("stump_weight", weight=1000)
def test_the_missed_case(rng):
    """The missed case"""
    yield call(0.4321)
'''
FAULTY_RULE = NEW_CHECK.replace("weight=1000", "verify=lambda actual, *_: 1 / actual")


def test_a_term(course):
    homes = {student: student_home(course.root, student) for student in ("s1", "s2", "s3")}
    released = course.root / "release" / HW / f"{HW}.ipynb"

    def submit(student, code):
        path = homes[student] / HW / released.name
        samples.save(samples.notebook(HW, code, "Because.", released), path)
        run("nbgrader", "submit", HW, cwd=homes[student])

    def grade():
        return course.run("grovelab", "grade", HW).stdout

    def scores():
        """With the penalty taken off, whether final or not."""
        return {
            student: row["raw_score"]
            and float(row["raw_score"]) - float(row["late_submission_penalty"])
            for student, row in course.exported(HW).items()
        }

    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    course.run("nbgrader", "release_assignment", HW)
    submit("s1", RARELY_WRONG)
    submit("s2", NO_MARGINS)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(HW, duedate=datetime.now(UTC).replace(tzinfo=None))
        gradebook.add_student("absent")
    submit("s3", RIGHT)
    course.run("nbgrader", "collect", HW)
    cut_short = course.hand_in("s4", HW, RIGHT, at="2020-01-01 00:00:00 UTC") / released.name
    cut_short.write_bytes(cut_short.read_bytes()[:5000])
    summary = grade()
    assert "graded 4 of 4" in summary and "s4: NO MARK" in summary and "cut short" in summary
    assert scores() == {"s1": 80, "s2": 70, "s3": 0, "s4": "", "absent": 0}

    # Marking by hand, as the formgrader does it.
    with course.gradebook() as gradebook:
        for student, points in (("s1", 5), ("s2", 4)):
            mark = gradebook.find_grade("question-half", HW, HW, student)
            assert mark.needs_manual_grade
            mark.manual_score, mark.extra_credit, mark.needs_manual_grade = points, 0.5, False
            gradebook.find_comment("question-half", HW, HW, student).manual_comment = "Good."
        gradebook.db.commit()
    assert "graded 0 of 4" in grade()

    # A late resubmission has no mark until it is graded; an extension needs no regrading.
    submit("s2", RIGHT)
    course.run("nbgrader", "collect", HW, "--update")
    assert scores() == {"s1": 85.5, "s2": "", "s3": 0, "s4": "", "absent": 0}
    summary = grade()
    assert "graded 1 of 4" in summary and "s2: 70 -> 80" in summary and "penalty 84.5" in summary
    with course.gradebook() as gradebook:
        gradebook.grant_extension(HW, "s2", days=1)
    assert scores() == {"s1": 85.5, "s2": 84.5, "s3": 0, "s4": "", "absent": 0}

    # A fix to a grader, with no new release; and the due date is dropped.
    (course.root / "autograder/graders" / HW / "test_missed.py").write_text(NEW_CHECK)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment(HW, duedate=None)
    summary = grade()
    assert "Regraded 4, of which 1 changed" in summary and "s1: 80 -> 72.0" in summary
    final = scores()
    assert 77.5 < final.pop("s1") < 77.6
    assert final == {"s2": 84.5, "s3": 80, "s4": "", "absent": 0}
    with course.gradebook() as gradebook:
        assert gradebook.find_submission(HW, "s2").score == 84.5
        for student in ("s1", "s2"):
            assert gradebook.find_comment("question-half", HW, HW, student).comment == "Good."
            assert not gradebook.find_grade("question-half", HW, HW, student).needs_manual_grade

    (course.root / "autograder" / "seed.txt").write_text("21")
    assert "Regraded 4, of which 0 changed" in grade()


def test_a_fault_of_ours_is_no_mark_and_is_tried_again(course):
    course.hand_in("s1", HW, RIGHT)
    broken = course.root / "autograder/graders" / HW / "test_missed.py"
    broken.write_text(NEW_CHECK.replace("0.4321", "1 / 0"))
    done = course.run("grovelab", "grade", HW, check=False)
    assert done.returncode == 1 and "nobody was marked" in done.stderr
    assert "test_missed.py" in done.stderr and "ZeroDivisionError" in done.stderr
    assert not (course.root / "autograded").exists()
    assert course.exported(HW)["s1"]["score"] == ""

    # A fault that only this student's answer brings out.
    broken.write_text(FAULTY_RULE)
    course.hand_in("s1", HW, RIGHT | {"stump_weight": "def stump_weight(error): return 0"})
    done = course.run("grovelab", "grade", HW, check=False)
    assert done.returncode == 1 and "s1: NO MARK" in done.stdout
    assert "test_missed.py" in done.stdout and "ZeroDivisionError" in done.stdout
    assert "test_missed" not in (course.root / "autograded/s1" / HW / f"{HW}.ipynb").read_text()
    course.hand_in("s1", HW, RIGHT)
    assert course.exported(HW)["s1"]["score"] == ""
    broken.unlink()
    assert "s1: no mark -> 80" in course.run("grovelab", "grade", HW).stdout
