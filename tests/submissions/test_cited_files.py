"""A written answer that names a file is flagged, at a cost that many files do not multiply."""

import json

import pytest

from grovelab import limits
from grovelab.course.cells import QUESTION_PREFIX
from grovelab.submission.documents import read_document
from grovelab.submission.submission import Submission
from grovelab.submission.written import WrittenAnswers
from tools import samples

HW = "hw1_trees"


def citation(answer, names):
    lesson = read_document("stub.ipynb", samples.COURSE.stub(HW, ".ipynb").read_bytes()).cells
    notebook = samples.notebook(HW, samples.answers(HW))
    index = next(i for i, cell in enumerate(lesson) if cell.grade_id.startswith(QUESTION_PREFIX))
    notebook["cells"][index]["source"] = answer
    files = {f"{HW}.ipynb": json.dumps(notebook).encode()} | dict.fromkeys(names)
    submission = Submission(files, HW, samples.COURSE.points(HW))
    remarks = WrittenAnswers(lesson, submission).remarks()
    return next((remark.text for remark in remarks if remark.id == "answer_cites_file"), "")


@pytest.mark.parametrize(
    ("answer", "name"),
    [
        ("See plot.png.", "plot.png"),
        ("![](pictures/tree%20a.png) or tree a.png", "pictures/tree a.png"),
        ("그림.png를 보세요", "그림.png"),
        ("见图1.png和", "图1.png"),
    ],
)
def test_a_file_is_found_among_thousands(answer, name):
    others = [f"empty{number}.png" for number in range(4900)]
    assert f"refers to {name}, in" in citation(answer, [*others, name])


def test_only_so_many_likely_names_are_searched_for():
    likely = [f"{number}.png" for number in range(1000, 1000 + limits.CITED_FILES)]
    answer = " ".join(name.removesuffix(".png") for name in likely) + " z.png"
    assert "z.png" in citation(answer, [*likely[1:], "z.png"])
    assert citation(answer, [*likely, "z.png"]) == ""
