"""A failing public check names the likely cause, with no reference at hand."""

import pytest

from grovekit.selfcheck import CheckFailed
from slips import slip
from tools import samples

GINI = "2 * p * (1 - p)"


def said(assignment, task, *edit):
    name = samples.COURSE.require(assignment)
    namespace = {}
    exec(samples.COURSE.stub(name, ".py").read_text("utf-8"), namespace)
    exec("\n".join((samples.answers(name) | slip(name, task, *edit)).values()), namespace)
    with pytest.raises(CheckFailed) as failure:
        namespace[f"test_{task}"]()
    return str(failure.value)


@pytest.mark.parametrize(
    ("cause", "wrong"),
    [
        ("rounding to 4 decimal places", ("hw1", "gini", GINI, f"round({GINI}, 4)")),
        ("0.5 times the right number", ("hw1", "gini", GINI, "p * (1 - p)")),
        ("factor of ln 2", ("hw1", "entropy", "np.log2", "np.log")),
        (
            "n/(n - 1)",
            ("hw1", "variance", "deviations) / len(y)", "deviations) / max(len(y) - 1, 1)"),
        ),
        ("in `g`, the sign is reversed", ("hw3", "squared_derivatives", "score - y", "y - score")),
        ("`lam` makes no difference", ("hw3", "leaf_value", " + lam", "")),
        ("`rng` makes no", ("hw1", "fit_bagging", "rng.", "np.random.default_rng(9).")),
        ("another generator", ("hw1", "fit_bagging", "rng.", "np.random.default_rng().")),
        ("in reverse order", ("hw1", "decision_path", "return path", "return path[::-1]")),
        ("without returning", ("hw4", "reweight", "return moved", "moved")),
    ],
)
def test_the_cause_is_named(cause, wrong):
    assert cause in " ".join(said(*wrong).split())


def test_a_wrong_tree_stands_beside_the_right_one():
    edit = "y[~left], criterion, max_depth - 1", "y[~left], criterion, max_depth"
    (marked,) = (line for line in said("hw1", "grow_tree", *edit).split("\n") if line[2] == ">")
    expected, got = marked[3:].split(maxsplit=3)[1], marked[3:].split(maxsplit=3)[3]
    assert expected == "leaf" and " <= " in got


def test_one_wrong_node_is_no_ground_for_blaming_a_side():
    assert "branch" not in said("hw3", "grow_newton_tree", "len(g) < 2", "len(g) <= 2")
