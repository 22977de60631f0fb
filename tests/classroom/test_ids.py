"""The roster, and students whose ids nbgrader could confuse."""

import re

from grovelab.classroom.ids import lookalikes
from tools import samples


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
