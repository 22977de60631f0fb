"""A failed task gets a true cause, and a small call that shows it."""

import numpy as np
import pytest

from grovekit.compare import is_equal
from grovekit.literal import brief
from slips import pasted, slip

pytestmark = pytest.mark.xdist_group("slips")

GINI = "2 * p * (1 - p)"
# None of these is in the catalogue.
OBSERVED = {
    "rounded": ("hw1", "gini", GINI, f"round({GINI}, 4)"),
    "sign": ("hw1", "gini", GINI, "2 * p * (p - 1)"),
    "factor": ("hw1", "gini", GINI, "3 * p * (1 - p)"),
    "offset": ("hw4", "stump_weight", "return 0.5 *", "return 0.125 + 0.5 *"),
    "reversed": ("hw5", "sibling_histogram", "return sibling", "return sibling[::-1]"),
    "as_if:max_depth:-1": ("hw1", "fit_bagging", "max_depth,", "max(max_depth - 1, 0),"),
    "ignores:rng": ("hw3", "fit_forest", "rng.integers", "np.random.default_rng(5).integers"),
    "edit:needless_condition": (
        *("hw4", "reweight", "    moved:"),
        "    if alpha == 0:\n        return weights\n    moved:",
    ),
    "raises+when:constant": (
        *("hw4", "best_stump", "np.unique(x)[:-1]"),
        "np.array([np.unique(x)[0], np.unique(x)[:-1][-1], *np.unique(x)[:-1]])",
    ),
    "when:depth>=2": (
        *("hw3", "staged_scores", "tree.predict(X)"),
        "Node(tree.value, tree.feature, tree.threshold, "
        "*[Node(getattr(c, 'value', 0)) for c in (tree.left, tree.right)]).predict(X)",
    ),
}


def graded(grade_code, assignment, task, *edit):
    code = slip(assignment, task, *edit)
    return grade_code(assignment, code)[task], code


@pytest.mark.parametrize("cause", OBSERVED)
def test_a_cause_is_observed_and_the_call_shows_it(grade_code, cause):
    task, code = graded(grade_code, *OBSERVED[cause])
    assert task.mistake_id == cause and f"Likely cause: {task.mistake}" in task.feedback
    assignment, failure = OBSERVED[cause][0], task.failure
    assert brief(pasted(failure.call, assignment, {})) == failure.expected
    if failure.got:
        assert brief(pasted(failure.call, assignment, code)) == failure.got
    else:
        with pytest.raises(IndexError):
            pasted(failure.call, assignment, code)


def test_a_wrong_default_is_not_taken_for_a_known_mistake(grade_code):
    code = slip("hw1", "best_split")
    code["best_split"] = code["best_split"].replace("min_leaf: int = 1", "min_leaf: int = 2")
    task = grade_code("hw1", code)["best_split"]
    assert "default" in task.mistake or "`1` in place of `2`" in task.failure.advice
    assert not task.mistake_id.startswith("best_split.")


def test_the_edit_that_mends_it_is_named_with_its_line(grade_code):
    edit = "len(g) < 2 * min_leaf", "len(g) < 2 * min_leaf or g.var() < 0.01"
    task, _ = graded(grade_code, "hw3", "grow_newton_tree", *edit)
    assert "g.var() < 0.01" in task.failure.place
    assert "in place of" in task.failure.advice and "  try:  " in task.feedback


def test_a_draw_that_changes_no_tree_is_still_due(grade_code):
    edit = "max_features is not None:", "max_features not in (None, X.shape[1]):"
    tasks = grade_code("hw3", slip("hw3", "grow_newton_tree", *edit))
    assert "generator is not left where" in tasks["grow_newton_tree"].feedback
    assert tasks["fit_boosting"].status == "passed"


def test_one_stump_gets_no_hint_about_later_rounds(grade_code):
    code = """
def fit_adaboost(X, y, n_rounds):
    stump = best_stump(X, y, np.ones(len(y)))
    return [(stump_weight(np.mean(stump.predict(X) != y)), stump)]"""
    task = grade_code("hw4", {"fit_adaboost": code})["fit_adaboost"]
    assert task.mistake_id.startswith(("too_few_rounds", "ignores:n_rounds", "as_if:n_rounds:1"))


def test_a_hint_is_about_the_call_that_is_shown(grade_code):
    # The first slip is catalogued, but the call shown is for the second, which costs more.
    edits = "depth >= max_depth or", "not g.any() or depth >= max_depth or"
    edits += "h[goes_right], depth + 1", "np.ones(goes_right.sum()), depth + 1"
    task, _ = graded(grade_code, "hw3", "grow_newton_tree", *edits)
    assert "default_rng" not in task.failure.call and task.mistake_id.endswith("right_side")


def test_the_call_is_shrunk_and_the_first_wrong_node_is_marked(grade_code):
    edit = "h[goes_right], depth + 1", "h[goes_right], depth"
    task, _ = graded(grade_code, "hw3", "grow_newton_tree", *edit)
    X = eval(task.failure.call, {"np": np, "grow_newton_tree": lambda X, *_, **__: X})
    assert X.shape[0] <= 6 and X.shape[1] == 1
    head, *nodes = task.failure.trees.split("\n")
    (marked,) = (line for line in nodes if line.startswith(">"))
    right, yours = marked[: head.index("got")], marked[head.index("got") :]
    assert right.startswith(">   R leaf") and yours.startswith("  R x[0] <=")


def test_a_changed_argument_shows_when_the_call_is_pasted(grade_code):
    task, code = graded(
        grade_code, "hw4", "fit_adaboost", "    return model", "    y *= -1\n    return model"
    )
    assert task.failure.argument == "y" and task.failure.expected != task.failure.got
    assert brief(pasted(task.failure.call, "hw4", code)) == task.failure.got


def test_state_between_calls_shows_when_the_call_is_pasted(grade_code):
    code = slip(
        "hw4",
        "margins",
        "return signed_votes",
        "made.append(1)\n    return len(made) * signed_votes",
    )
    code["margins"] = "made = []\n" + code["margins"]
    task = grade_code("hw4", code)["margins"]
    assert task.mistake_id == "unrepeatable"
    assert not is_equal(*(pasted(task.failure.call, "hw4", each) for each in (code, {})))


def test_a_cache_that_outlives_its_call_is_named(grade_code):
    edit = (
        "return min(ones, len(y) - ones)",
        "return known.setdefault(len(y) > 9, min(ones, len(y) - ones))",
    )
    code = slip("hw2", "error_cost", *edit)
    code["error_cost"] = "known = {}\n" + code["error_cost"]
    assert grade_code("hw2", code)["error_cost"].mistake_id == "remembers"


@pytest.mark.parametrize(
    ("assignment", "task", "old", "rows"),
    [("hw5", "exact_split", "    order = ", "x"), ("hw2", "prune", "    return best(tree", "y")],
)
def test_a_fault_that_only_a_large_call_shows_is_still_graded(
    grade_code, assignment, task, old, rows
):
    new = f"    assert len({rows}) < 400\n{old}"
    result, _ = graded(grade_code, assignment, task, old, new)
    assert 0 < result.score < result.max_score and "AssertionError" in result.failure.exception


JUNK = [
    "None",
    "'text'",
    "[]",
    "[[1], [1, 2], None]",
    "np.full((2, 2, 2), np.nan)",
    "(np.inf, -np.inf)",
    "{1: 2}",
    "object()",
    "Node(np.zeros(2), np.zeros(2), 'a', 7, Node([]))",
    "[Node(None, 0, None, Node(0.0), None)] * 2",
    "Ensemble('a', None, [Node(1.0), 3])",
    "[(0.5, Node(0, 9, 0.5, Node(-1), Node(1)))]",
    "args[0]",
    "args[-1] if not callable(args[-1]) else 1e308",
]


@pytest.mark.parametrize(
    "assignment", ["hw4", *(pytest.param(f"hw{n}", marks=pytest.mark.slow) for n in (1, 2, 3, 5))]
)
def test_no_result_is_too_odd_to_be_explained(grade_code, assignment):
    tasks = list(grade_code(assignment, {}))
    for junk in JUNK:
        code = {task: f"def {task}(*args, **kwargs):\n    return {junk}" for task in tasks}
        for task in grade_code(assignment, code, alone=True).values():
            assert task.score == 0 and task.failure, (junk, task.feedback)
