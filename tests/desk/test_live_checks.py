"""The public checks and the experiments in a real kernel, whose cells are run again and again."""

import re

import pytest

from courses import run
from desk.desks import Desk, first_half
from submissions.drafts import ANSWERS, SCRIPT

PASSES = "the public checks pass"
WRONG_GINI = ANSWERS["gini"].replace("2 * p", "p")
LAB = "from grovekit.experiments import hw1_trees as lab"


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "desk", first_half())


def test_a_check_points_to_the_earlier_function_only_when_that_is_wrong(desk):
    set_up = "answer-variance", "answer-split_gain", "answer-gain_ratio"
    checks = "check-entropy", "check-split_gain", "check-gain_ratio"
    said = desk.run_cells(
        *(WRONG_GINI, "check-gini", "answer-entropy", *set_up, *checks),
        *(ANSWERS["entropy"].replace("q * np", "q * q * np"), "answer-gini", "check-gain_ratio"),
        *("answer-entropy", "def split_gain(y, left, f): return 0", *checks),
    )
    assert said[7].startswith("split_gain: mend gini first.")
    assert PASSES in said[8]
    assert said[11].startswith("gain_ratio: mend entropy first.")
    assert said[-2].startswith("split_gain: not right yet.")
    assert said[-1].startswith("gain_ratio: mend split_gain first.")


def test_pytest_points_to_the_earlier_function_whose_test_is_not_selected(desk):
    script = desk.folder / SCRIPT
    answers = ANSWERS | {"gini": WRONG_GINI}
    script.write_text("\n\n".join([script.read_text(), *answers.values()]))
    done = run("pytest", SCRIPT, "-k", "split_gain", cwd=desk.folder, check=False)
    assert "split_gain: mend gini first." in done.stdout


def test_a_refusal_is_reported_until_it_is_mended(desk):
    helper = "def share(y):\n    return np.mean(list(flatten(y))) if len(y) else 0"
    said = desk.run_cells(
        *("answer-gini", "from matplotlib.cbook import flatten", helper, "check-gini"),
        *("answer-gini", "check-gini"),
        *("def gini(y):\n    return float(input())", "check-gini"),
        *("from matplotlib.cbook import flatten as gini", "check-gini"),
        *("answer-gini", helper, "flatten = list", "check-gini"),
    )
    assert said[3].startswith("gini: the grader would refuse this.")
    assert "in share: return np.mean(list(flatten(y)))" in said[3]
    assert PASSES in said[5]
    assert "cannot ask for input" in said[7]
    assert "no module named 'matplotlib.cbook'" in said[9].replace("\n           ", "")
    assert PASSES in said[13]


def test_a_cell_that_did_not_run_and_a_loop_that_does_not_end(desk):
    endless = "def gini(y):\n    while True:\n        try: pass\n        except Exception: pass"
    said = desk.run_cells(
        *("answer-gini", "def gini(y):\n    return min(1, 2", "check-gini"),
        *(endless, "check-gini", "answer-gini", "check-gini"),
    )
    assert "SyntaxError: '(' was never closed" in said[2]
    assert "the cell with gini, line 2: return min(1, 2" in said[2]
    assert "gini(np.array([0.0, 1.0, 1.0, 1.0]))\n  why:      the call took too long" in said[4]
    assert PASSES in said[6]


def test_a_check_runs_no_scratch_statement_again_and_repeats_no_print(desk):
    code = "runs = []\ndef gini(y):\n    print('called', len(runs))\n    return 0"
    said = desk.run_cells(code, "runs.append(1)", "check-gini", "print(runs)")
    assert re.findall("called .", said[2]) == ["called 1"]
    assert said[3] == "[1]\n"


def test_a_function_from_the_script_is_checked_as_the_script_now_is(desk):
    def save(code):
        return f"_ = __import__('pathlib').Path({SCRIPT!r}).write_text({code!r})"

    take, right = "from hw1_trees import gini", ANSWERS["gini"]
    said = desk.run_cells(
        *(save(right.replace("2 * p", "3 * p")), take, "check-gini"),
        *(save(right), take, "check-gini"),
        *(save(right + " * ("), "check-gini"),
        *(save(right), "check-gini"),
    )
    assert "not right yet" in said[2]
    assert PASSES in said[5]
    assert f"{SCRIPT}, line 6: return 2 * p * (1 - p) * (" in said[7]
    assert PASSES in said[9]


def test_an_experiment_waits_for_its_checks_takes_full_and_shows_that_it_is_running(desk):
    criteria = "gini", "entropy", "misclassification"
    slow = "def gini(y, right=gini, naps=[1.5]):\n    import time\n"
    slow += "    time.sleep(naps.pop() if len(y) > 20 and naps else 0)\n    return right(y)"
    updates = []
    said = desk.run_cells(
        *(LAB, *(f"answer-{task}" for task in criteria), "lab.impurity_curves()"),
        *(*(f"check-{task}" for task in criteria), slow, "lab.impurity_curves(full=True)"),
        on_message=lambda message: updates.append(message["content"].get("data", {})),
    )
    assert said[4].startswith("This experiment waits for gini, entropy, misclassification")
    assert said[-1] == ""
    assert any(re.match(r"Running for \d+ s", data.get("text/plain", "")) for data in updates)
