"""Whatever is handed in, reading and rebuilding give a valid notebook or a clear refusal."""

import json
import re

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grovelab.autograded.notebook import autograded_notebook
from grovelab.errors import Unreadable
from grovelab.results import ResultMaker
from grovelab.sandbox.messages import encode
from grovelab.submission.documents import read_document
from grovelab.submission.files import gather
from grovelab.submission.submission import Submission
from grovelab.submission.written import WrittenAnswers
from grovelab.text import printable
from submissions.drafts import ANSWERS, ASSIGNMENT, CODE, NOTEBOOK, SCRIPT, Draft, zipped
from submissions.seeded import seeded
from tools import samples

STUB = samples.COURSE.stub(ASSIGNMENT, ".ipynb")
RELEASED = STUB.read_bytes()
LESSON = read_document(NOTEBOOK, RELEASED).cells
TASKS = list(samples.COURSE.points(ASSIGNMENT))

KEYS = (
    "cells worksheets nbformat metadata nbgrader grade_id id cell_type source outputs data text "
    "attachments ename evalue image/png text/plain code markdown answer-gini question-staircase"
)
words = st.sampled_from(KEYS.split()) | st.text(st.characters(), max_size=5)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)
TOKENS = [
    *"()[]{}:;,.=*@#%!?\\'\"\t\n\r\f\0\xa0\ufeff\u2028\ud800",
    *("\n    ", '"""', "f'{", "%%time\n", "%run ", ">>> ", "```\n", "def ", "gini", "class ", ":="),
]
LINES = """\
def gini(y): return share(y)
def share(y): return gini(y) + TABLE[0]
gini = share
gini, share = share, gini
gini.calls = share = 0
gini += 1
gini: int
TABLE = [gini(y) for y in TABLE]
TABLE[0] = TABLE.append(share)
for gini in TABLE: share(gini)
for k in TABLE: import numpy as np
while True: TABLE += [share]
with share as gini: pass
@share
class gini(share): TABLE = gini
async def gini(y): await share
global gini
nonlocal share
def share(): global TABLE; TABLE = 1
from . import gini
from helpers import *
import helpers, hw1_trees as gini
from hw1_trees import gini
try: import share
except gini: pass
if __name__ == "__main__": gini = lambda: (yield)
globals()["gini"] = 1
(share := gini)
check("gini")
return gini
    return gini
del gini
%time gini = 1
share = !ls
get_ipython().run_cell_magic("time", "", "def gini(): pass\\nreturn")
"""
odd_python = st.lists(st.sampled_from(LINES.splitlines()), max_size=12).map("\n".join)


def read_and_rebuild(files):
    """The submission, or None if it is refused; and the rebuilt notebook's cells."""
    results = ResultMaker("path", 80.0, confined=True)
    submission = None
    try:
        submission = Submission(files, ASSIGNMENT, TASKS)
        for task in submission.answers:
            programs = submission.programs
            for program in (programs.as_in_the_kernel(task), programs.repaired(task, ["gini"])):
                encode([program.begin, *(step.statement for step in program.steps)])
        submission.redefined(), submission.stray_helpers()
        result = results.graded({}, submission.remarks)
    except Unreadable as cause:
        assert str(cause) and printable(str(cause)) == str(cause)
        result = results.unreadable(cause)
    written = WrittenAnswers(LESSON, submission)
    notebook = json.loads(autograded_notebook(RELEASED, submission, written, result))
    assert nbformat.validator.isvalid(notebook)
    ids = [cell["id"] for cell in notebook["cells"]]
    assert len(set(ids)) == len(ids)
    return submission, notebook["cells"]


def as_files(draft):
    return {NOTEBOOK: json.dumps(draft.notebook).encode()}


@seeded()
@given(
    st.sampled_from([NOTEBOOK, SCRIPT]), st.sampled_from([b"", b"{", CODE.encode()]), st.binary()
)
def test_any_bytes(name, start, data):
    read_and_rebuild({name: start + data})


@seeded()
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), max_size=4))
def test_any_damage_to_a_zip(tmp_path_factory, damage):
    data = bytearray(zipped({SCRIPT: CODE}))
    for position, value in damage:
        data[position % len(data)] = value
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(data)
    try:
        files = gather(path)
    except Unreadable:
        return
    read_and_rebuild(files)


@seeded()
@given(json_values, st.lists(st.tuples(st.integers(-1, 47), words, json_values), max_size=6))
def test_any_damage_to_the_json(whole, damage):
    read_and_rebuild({NOTEBOOK: json.dumps(whole).encode()})
    draft = Draft(STUB)
    for part, key, value in [([draft.notebook, *draft.cells][i + 1], k, v) for i, k, v in damage]:
        part[key] = value
    read_and_rebuild(as_files(draft))


@seeded()
@given(st.lists(odd_python, min_size=3, max_size=6))
def test_any_python(texts):
    draft = Draft(STUB)
    for task, text in zip(ANSWERS, texts[2:], strict=False):
        draft.write(task, text)
    read_and_rebuild(as_files(draft) | {SCRIPT: texts[0].encode(), "helpers.py": texts[1].encode()})


@seeded()
@given(st.lists(st.tuples(st.integers(0, 999), st.sampled_from(TOKENS)), max_size=4))
def test_any_slip_in_one_cell_leaves_the_other_answers(slips):
    draft, text = Draft(STUB), ANSWERS["entropy"]
    for position, token in slips:
        position %= len(text) + 1
        text = text[:position] + token + text[position:]
    draft.write("entropy", text)
    submission, _ = read_and_rebuild(as_files(draft))
    for task in ANSWERS.keys() - {"entropy", "gini"}:
        assert [statement.source for statement in submission.answers[task]] == [ANSWERS[task]]


@seeded()
@given(st.randoms(use_true_random=True), st.booleans())
def test_no_shuffling_or_deleting_of_cells_drops_a_written_answer(random, forget_ids):
    draft = Draft(STUB)
    kept = [draft.cell(id) for id in ("gini", *draft.written)]
    cells = kept + random.sample(draft.cells, random.randrange(len(draft.cells)))
    random.shuffle(cells)
    draft.cells[:] = cells
    if forget_ids:
        draft.forget_ids()
    _, rebuilt = read_and_rebuild(as_files(draft))
    assert all(any(text in cell["source"] for cell in rebuilt) for text in draft.written.values())


LONG = 60_000


@pytest.mark.parametrize(
    "text",
    [
        *(unit * (LONG // len(unit)) for unit in ("(", "-", "a.", "1+", "'''", " ", "<:")),
        "<" + ":" * LONG,
        "%a\n" * 200,
        "@a\n" * 100,
        "](attachment:" * 5000,
        "".join(" " * depth + "if a:\n" for depth in range(200)),
        "if __name__ == '__main__':\n    x = " + "1+" * 900 + "1",
        "".join(f"a{i} = a{i + 1}\n" for i in range(300)) + "def variance(y): return a0",
    ],
    ids=lambda text: re.sub(r"\s+", "_", text[:12]),
)
def test_long_and_deep_text(text):
    draft = Draft(STUB)
    draft.add(text, "imports")
    draft.write("question-staircase", text)
    read_and_rebuild(as_files(draft))
