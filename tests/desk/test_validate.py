"""`nbgrader validate` on a student's machine, beside the grader's verdict on the same folder."""

import re

import numpy as np
import pytest
from nbgrader.validator import Validator

from desk.desks import Desk, first_half
from submissions.drafts import ANSWERS, NOTEBOOK, SCRIPT

SUCCESS = "Success! Your notebook passes all the tests.\n"


def noisy(d):
    d.write(
        "entropy",
        "def entropy(y):\n    q = np.array([y.mean(), 1 - y.mean()])\n"
        "    return -np.nansum(q * np.log2(q))",
    )
    d.add("import logging, os, sys\nfrom sys import stderr\nlogging.warning('set up')", "imports")
    d.start("gini", "logging.error('a')", "print('b', file=stderr)", "os.write(2, b'c')")


def untidy(d):
    helper, gini = ANSWERS["gini"].split("\n\n")
    d.write("gini", f"1 / 0\n{gini}\nprint 'done'")
    d.add(helper)
    d.add("example = check = 3\nsum = 0\nentropy = 0.5\nexit()", "check-entropy")
    d.add("np.seterr(all='raise')\nimport time\ntime.sleep(600)", "check-misclassification")
    d.write("variance", "")
    d.add("def variance(y):\n    return np.nan_to_num(y.var())", "check-variance")


def in_the_script(d):
    d.files[SCRIPT] = "\n\n".join([ANSWERS["gini"], ANSWERS["split_gain"]])
    for task in ("gini", "split_gain"):
        d.write(task, f"def {task}(*args):\n    raise NotImplementedError()")


def with_harmless_imports(d):
    d.add("from grovekit import plots, Node as N\nimport grovekit.datasets", "imports")
    d.add("import matplotlib, math\nrows = grovekit.datasets.circle()", "imports")
    d.add("try:\n    from rich import echo\nexcept ImportError:\n    echo = lambda y: y", "imports")
    d.start("gini", "import matplotlib", "y = echo(y)", "N(math.pi), grovekit.Split(0, 0, 0)")
    d.start("variance", "if len(y) < 0: plots.draw_tree(y)", "open('log.txt', 'a').close()")


@pytest.mark.parametrize("happen", [noisy, untidy, in_the_script, with_harmless_imports])
def test_work_that_gets_full_marks_passes(happen, tmp_path):
    happen(draft := first_half())
    desk = Desk(tmp_path / "desk", draft)
    graded = desk.graded()
    assert {graded[task]["status"] for task in ANSWERS} == {"passed"}
    assert desk.validate("--Execute.timeout=5") == SUCCESS


def test_what_the_grader_refuses_fails_with_the_reason(tmp_path):
    draft = first_half()
    draft.add("import matplotlib.cbook\nfrom grovekit import plots", "imports")
    draft.files["weight.txt"] = "1"
    draft.start("gini", "list(matplotlib.cbook.flatten(y))")
    draft.start("entropy", "input()")
    draft.start("misclassification", "list(plots.nodes(Node(0.0)))")
    draft.start("variance", "open('weight.txt').read()")
    draft.write("gain_ratio", "import subprocess\ndef gain_ratio(*_):\n    subprocess.run('true')")
    reasons = {
        "gini": "no module named 'matplotlib'",
        "entropy": "cannot ask for input",
        "misclassification": "grovekit.plots.nodes is not among the names",
        "variance": "cannot read your files",
        "gain_ratio": "cannot start processes",
    }
    desk = Desk(tmp_path / "desk", draft)
    graded = desk.graded()
    # This is all that the Validate button's handler does.
    failed = Validator().validate(str(desk.folder / NOTEBOOK))["failed"]
    errors = {cell["raw_error"].partition(":")[0]: cell["raw_error"] for cell in failed}
    for task, reason in reasons.items():
        assert graded[task]["score"] == 0
        assert errors[task].startswith(f"{task}: the grader would refuse this.")
        assert reason in " ".join(errors[task].split())
    assert errors["split_gain"].startswith("split_gain: mend gini first.")


def test_each_failure_is_explained_whole(tmp_path):
    draft = first_half()
    draft.edit("gini", "2 * p * (1 - p)", "2 * p * (1 - p")
    draft.start("misclassification", "while True: pass")
    draft.write("split_gain", "def split_gain(y, goes_left, criterion):\n    return 0")
    draft.write("gain_ratio", "def gain_ratio(y, goes_left):\n    return round(len(y) / 9, 4)")
    report = Desk(tmp_path / "desk", draft).validate()
    assert "SyntaxError: '(' was never closed" in report
    assert "the cell with gini, line 6: return 2 * p * (1 - p\n" in report
    assert re.search(r"misclassification\(np.array.*\n +why: +the call took too long", report)
    assert "Traceback" not in report
    assert "...\n" not in report
    call = re.search(r"(?s)call: +(gain_ratio.*?)\n +expected:", report)[1]
    assert "\n" in call
    y, goes_left = eval(call, {"np": np, "gain_ratio": lambda *args: args})
    assert (y.tolist(), goes_left.tolist()) == ([0, 0, 1, 1], [True, False, False, False])
