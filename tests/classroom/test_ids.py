"""The roster, and students whose ids nbgrader could confuse."""

import os
import re

from grovelab.classroom.ids import lookalikes
from tools import samples

HW = "hw4_adaboost"


def test_an_absent_student_is_paired_with_a_folder_that_may_be_theirs():
    enrolled = ["SAM", "ada ", "Bo@uni.example", "4711", "cy", "CY", "absent"]
    collected = ["sam", "ada", "bo", "004711", "cy", "CY", "other"]
    assert lookalikes(enrolled, collected) == {
        "SAM": "sam",
        "ada ": "ada",
        "Bo@uni.example": "bo",
        "4711": "004711",
    }


def test_the_guides_roster_imports_as_excel_saves_it(course):
    guide = (samples.COURSE.root / "docs" / "instructors.md").read_text("utf-8")
    (roster,) = re.findall(r"```csv\n(.*?)```", guide, re.DOTALL)
    (course.root / "roster.csv").write_text(roster, "utf-8-sig", newline="\r\n")
    course.run("nbgrader", "db", "student", "import", "roster.csv")
    with course.gradebook() as gradebook:
        assert [(s.id, s.last_name, s.first_name) for s in gradebook.students] == [
            ("minjun", "김", "민준")
        ]


def test_grading_names_odd_ids_and_grades_the_others(course):
    for student in ("sam", os.fsdecode(b"caf\xe9")):
        course.hand_in(student, HW, samples.answers(HW))
    with course.gradebook() as gradebook:
        gradebook.add_student("SAM")
    for command in (("grovelab", "grade"), ("nbgrader", "autograde")):
        done = course.run(*command, HW, check=False)
        said = done.stdout + done.stderr
        assert done.returncode == 1 and "Traceback" not in said
        assert r"caf\udce9: The folder's name is not UTF-8. Rename it" in said
        assert re.search("SAM: .* handed in as sam", said)
    course.run("grovelab", "report", HW)
    rows = course.exported(HW)
    assert (rows["sam"]["raw_score"], rows[r"caf\udce9"]["score"]) == ("80.0", "")
