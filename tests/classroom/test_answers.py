"""Which changes to a submission change which answers, and so send a person's mark back."""

import json

import pytest

from classroom.office import HW, POINTS, RIGHT
from grovelab.autograded.answers import answer_digests
from grovelab.submission.documents import read_document
from grovelab.submission.submission import Submission
from grovelab.submission.written import WrittenAnswers
from tools import samples

LESSON = read_document("lesson.ipynb", samples.COURSE.stub(HW, ".ipynb").read_bytes()).cells
LONG = "The weights of the rows that the stump gets wrong are raised until they make up one half."
BLANK = "YOUR ANSWER HERE"
WITH_HELPER = "def helper(x):\n    return {}\n\ndef margins(model, X, y):\n    return helper(X)"


def digests(code=None, half=LONG, below=None, at_end=None, files=None, name=f"{HW}.ipynb"):
    """`below` is code under the answer to `half`, and `at_end` is prose in a cell of its own."""
    notebook = samples.notebook(HW, RIGHT | (code or {}), LONG)
    cells = notebook["cells"]
    index = next(i for i, cell in enumerate(cells) if cell["id"] == "question-half")
    cells[index]["source"] = half
    if below:
        cells.insert(index + 1, {"cell_type": "code", "source": below})
    if at_end:
        cells.insert(1, {"cell_type": "markdown", "source": at_end})
    handed_in = {name: json.dumps(notebook).encode(), **dict.fromkeys(files or ())}
    submission = Submission(handed_in, HW, POINTS)
    return answer_digests(submission, WrittenAnswers(LESSON, submission), POINTS, files or {})


@pytest.mark.parametrize(
    ("before", "after", "changed"),
    [
        ({}, {"name": "renamed.ipynb", "at_end": "Thanks!", "files": {"a.png": "1"}}, ""),
        ({}, {"half": f"{LONG} Or not."}, "half"),
        ({}, {"half": BLANK}, "half"),
        ({"half": BLANK}, {}, "half"),
        ({"half": "Because."}, {"half": "Because.", "at_end": "Thanks!"}, ""),
        ({"below": "print(1)"}, {"below": "print(2)"}, "half"),
        ({"half": BLANK, "at_end": LONG}, {}, ""),
        ({"half": BLANK, "at_end": "One."}, {"half": BLANK, "at_end": "Two."}, "half"),
        (
            {"half": BLANK, "at_end": "One."},
            {"half": BLANK, "at_end": "One.", "code": {"margins": "def margins(): return 1"}},
            "margins",
        ),
        (
            {"half": "See above.", "at_end": "One."},
            {"half": "See above.", "at_end": "Two."},
            "half",
        ),
        (
            {"half": BLANK, "files": {"a.pdf": "1"}},
            {"half": BLANK, "files": {"a.pdf": "2"}},
            "half",
        ),
        ({"half": BLANK, "files": {"a.pdf": "1"}}, {"half": BLANK, "files": {"b.pdf": "1"}}, ""),
        (
            {"half": f"{LONG} a.png", "files": {"a.png": "1"}},
            {"half": f"{LONG} a.png", "files": {"a.png": "2"}},
            "half",
        ),
        (
            {"code": {"margins": WITH_HELPER.format(1)}},
            {"code": {"margins": WITH_HELPER.format(2)}},
            "margins",
        ),
        ({}, {"code": {"stump_weight": "def stump_weight(error): return 1"}}, "stump_weight"),
    ],
)
def test_only_a_changed_answer_changes(before, after, changed):
    old, new = digests(**before), digests(**after)
    differing = [cell.partition("-")[2] for cell in old if not new[cell].startswith(old[cell])]
    assert differing == changed.split()


def test_the_stored_digests_keep_their_values():
    """Any other value would send back all the marking in every course that is upgraded."""
    found = digests({"margins": WITH_HELPER.format(1)}, half="See above.", at_end="One.")
    assert found["check-margins"] == "8a76c6b670b5b592"
    assert found["question-half"] == "4f0cd4091f2adffd179896285dcca647"
