"""A notebook that was fetched before the lessons changed, with today's kit and today's release."""

import json

import pytest

from desk.desks import Desk
from grovelab.installing.archives import unpack
from grovelab.installing.origin import UNSTAMPED_COURSE
from grovelab.submission.documents import read_document
from grovelab.submission.placing import place
from submissions.drafts import ASSIGNMENT, NOTEBOOK, Draft
from tools import samples


def first_edition(assignment):
    files = unpack((samples.COURSE.root / UNSTAMPED_COURSE).read_bytes())
    return files[f"assignments/{assignment}.ipynb"]


@pytest.mark.parametrize("assignment", samples.COURSE.assignments[:5])
def test_only_what_the_student_wrote_counts_as_theirs(assignment):
    today = read_document("today.ipynb", samples.COURSE.stub(assignment, ".ipynb").read_bytes())
    notebook = json.loads(first_edition(assignment))
    question = next(cell for cell in notebook["cells"] if cell["id"].startswith("question-"))
    question["source"] = "An answer."
    check = next(cell for cell in notebook["cells"] if cell["id"].startswith("check-"))
    check["source"] = note = "".join(check["source"]) + "\n# A note."
    cells = read_document("earlier.ipynb", json.dumps(notebook).encode()).cells
    placement = place(today.cells, cells, {})
    assert [c.source for found in placement.written.values() for c in found] == ["An answer."]
    assert [c.source for found in placement.added.values() for c in found] == [note]


def test_it_validates_and_gets_full_marks(tmp_path):
    (tmp_path / NOTEBOOK).write_bytes(first_edition(ASSIGNMENT))
    draft = Draft(tmp_path / NOTEBOOK)
    for task, code in samples.answers(ASSIGNMENT).items():
        draft.write(task, code)
    desk = Desk(tmp_path / "desk", draft)
    assert desk.validate().startswith("Success!")
    assert sum(task["score"] for task in desk.graded().values()) == 80
