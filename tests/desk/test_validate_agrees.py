"""Validate against the grader, on the sample submissions whose marks the grader's tests fix."""

import re
import shutil

import pytest
from nbgrader.validator import Validator
from traitlets.config import Config

from submissions.accidents import ACCIDENTS
from submissions.drafts import ANSWERS, ASSIGNMENT, NOTEBOOK, Draft
from tools import samples

KINDS = {
    *("clean", "NumPy warns", "defined another way", "set up by a statement that names no answer"),
    *("a cell that fails only in the grader", "out of order", "imports", "debug prints"),
    *("a script beside the notebook", "scratch cells", "names reused", "defined twice"),
    *("the stub's raise left in", "notebook and script both edited", "a syntax error"),
    *("one wrong function under right callers", "another library", "an answer cell retyped"),
}
LEFT_OUT = {
    # These would kill or hang a kernel, or use up the memory.
    *("long_call_into_c", "crash", "fills_the_memory", "comprehension", "million_lines"),
    *("long_experiment", "leaves_a_thread", "task_holds_an_experiments_result"),
    # These have no notebook.
    *("script_no_colon", "script_open_bracket", "script_open_docstring"),
    # The student's machine had another file or library than this one has.
    *("wrong_after_data_file", "import_by_name", "second_upload", "second_download"),
    "named_on_macos",
    # Validate cannot agree: a check comes before the kit is imported, or nbgrader runs no kernel.
    *("code_cells_reversed", "markdown", "raw_with_its_helper", "fenced"),
    # With its check deleted, nothing tells Validate that a function defined twice is a task.
    "last_with_no_check",
}
CASES = [
    pytest.param(accident, id=accident.name)
    for accident in ACCIDENTS
    if accident.kind in KINDS
    and not (accident.name in LEFT_OUT or accident.costly or accident.unreadable)
]


@pytest.mark.slow
@pytest.mark.parametrize("accident", CASES)
def test_validate_fails_just_the_work_that_loses_points(accident, tmp_path):
    draft = Draft(samples.COURSE.stub(ASSIGNMENT, ".ipynb"))
    accident.happen(draft)
    later = samples.COURSE.points(ASSIGNMENT).keys() - ANSWERS.keys()
    draft.remove(*(f"{role}-{task}" for task in later for role in ("answer", "check")))
    draft.save(folder := tmp_path / ASSIGNMENT)
    shutil.copytree(samples.COURSE.kit, folder / "grovekit")
    validator = Validator(config=Config({"Execute": {"timeout": 8}}))
    result = validator.validate(str(folder / NOTEBOOK))
    assert result.keys() <= {"failed"}
    errors = {
        task[1]: cell["raw_error"]
        for cell in result.get("failed", ())
        if (task := re.match(r'check\(\s*"(\w+)"', cell["source"])) and task[1] in ANSWERS
    }
    lost = {*accident.loses.split(), *accident.blank.split()}
    assert lost <= errors.keys()
    # The grader does not charge a right function for a wrong one that it calls. Validate names it.
    for task in errors.keys() - lost:
        assert any(name in errors[task] for name in lost), errors[task]
