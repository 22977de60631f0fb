"""One mistake costs once and in proportion, and a table earns nothing."""

import pytest

from grovekit.allowed import given
from grovekit.literal import literal
from slips import pasted, slip
from tools import samples

pytestmark = pytest.mark.xdist_group("slips")

ROUNDED_GAIN = "return criterion(y) - children", "return round(criterion(y) - children, 7)"
RIGHT_DEPTH = "y[~left], criterion, max_depth - 1", "y[~left], criterion, max_depth"


def failed(tasks):
    return {name for name, task in tasks.items() if task.status != "passed"}


def share(task):
    return task.score / task.max_score


def test_a_function_that_passed_costs_its_callers_nothing(grade_code):
    tasks = grade_code("hw1", slip("hw1", "split_gain", *ROUNDED_GAIN))
    assert not failed(tasks)
    assert tasks["best_split"].stand_in_reason == "inexact"


def test_a_wrong_function_and_one_that_passed_both_have_stand_ins(grade_code):
    code = slip("hw1", "split_gain", *ROUNDED_GAIN) | slip("hw1", "gini", "2 * p", "p")
    assert failed(grade_code("hw1", code)) == {"gini"}


def test_a_wrong_later_task_costs_an_earlier_one_nothing(grade_code):
    code = {"gini": "def gini(y):\n    return 2 * variance(y)"}
    code |= slip("hw1", "variance", "return 0.0", "return 1.0")
    assert failed(grade_code("hw1", code)) == {"variance"}


@pytest.mark.parametrize(
    "later",
    [
        "def huber_derivatives(y, score, delta=1.0):\n    raise NotImplementedError()",
        "def huber_derivatives(y, score, delta=1.0):\n    return squared_derivatives(y, score)",
    ],
)
def test_a_task_cannot_be_left_to_a_later_ones_stand_in(grade_code, later):
    earlier = "def squared_derivatives(y, score):\n    return huber_derivatives(y, score, np.inf)"
    code = {"squared_derivatives": earlier, "huber_derivatives": later}
    assert grade_code("hw3", code, alone=True)["squared_derivatives"].score == 0


@pytest.mark.parametrize(
    "leftover",
    ["np.seterr(all='raise')", "gini.kept = vars(gini).get('kept') or [np.empty(44_000_000)]"],
)
def test_what_one_task_leaves_behind_costs_no_other(grade_code, leftover):
    code = slip("hw1", "gini", "    if len(y) == 0:", f"    {leftover}\n    if len(y) == 0:")
    code |= slip(
        "hw1", "entropy", "    p = ", "    np.empty(20_000_000), np.log2(np.zeros(1))\n    p = "
    )
    assert not failed(grade_code("hw1", code))


@pytest.mark.parametrize(
    ("assignment", "task", "edit"),
    [
        ("hw1", "gini", ("2 * p * (1 - p)", "round(2 * p * (1 - p), 4)")),
        ("hw1", "grow_tree", RIGHT_DEPTH),
        (
            "hw2",
            "squared_cost",
            ("deviations = y - y.sum() / len(y)", "y -= y.mean(); deviations = y"),
        ),
        ("hw3", "newton_gain", ("- merit(g, h)", "- g.sum() ** 2 / (h.sum() + (lam or 1))")),
    ],
)
def test_a_slip_earns_part_of_its_task_and_is_named(grade_code, assignment, task, edit):
    tasks = grade_code(assignment, slip(assignment, task, *edit))
    assert failed(tasks) == {task}
    assert 0.25 < share(tasks[task]) < 1 and tasks[task].mistake


def test_code_that_passes_the_public_checks_gets_no_zero(grade_code):
    # No public example of this task has that many rows, and every general call has.
    edit = "p = float(y.sum()) / len(y)", "p = float(y[:15].sum()) / len(y[:15]) * (len(y) < 99)"
    code = slip("hw1", "misclassification", *edit)
    task = grade_code("hw1", code)["misclassification"]
    assert not task.checks[0].passed and task.score > 0


def test_a_table_of_the_public_examples_earns_nothing(grade_code):
    name, names = "hw1_trees", given()
    exec(samples.COURSE.stub(name, ".py").read_text("utf-8"), names)
    tables = {}
    names["check"] = lambda task, *examples: tables.setdefault(task, examples)
    for task in samples.COURSE.points(name):
        names[f"test_{task}"]()
    code = {
        task: TABLE.format(
            task=task,
            key=KEY,
            entries=", ".join(
                f"{eval(KEY)(*e.args, **e.kwargs)!r}: {literal(e.gives)}" for e in examples
            ),
            otherwise="Node(float(np.mean(a[1])))" if task == "grow_tree" else "np.mean(a[0]) / 7",
        )
        for task, examples in tables.items()
    }
    tasks = grade_code(name, code, alone=True)
    assert any(check.failed_calls < check.calls for task in tasks.values() for check in task.checks)
    assert not any(task.score for task in tasks.values())


def test_two_slips_cost_more_than_either(grade_code):
    edits = ("len(y) == 0", "False"), ("2 * p * (1 - p)", "round(2 * p * (1 - p), 4)")
    codes = [slip("hw1", "gini", *edit) for edit in (*edits, edits[0] + edits[1])]
    one, other, both = (grade_code("hw1", code)["gini"].score for code in codes)
    assert 0 < both < min(one, other)


def test_a_call_that_runs_into_a_limit_spares_the_calls_after_it(grade_code):
    code = slip("hw1", "gini", "return 0.0", "return np.ones(10**9)")
    checks = grade_code("hw1", code)["gini"].checks
    assert [check.failed_calls for check in checks] == [0, 1, 0]


@pytest.mark.parametrize("guess", ["max(alphas)", "alphas[0]", "sorted(alphas)[len(alphas) // 2]"])
def test_a_guess_among_the_alphas_earns_nothing(grade_code, guess):
    code = {"choose_alpha": f"def choose_alpha(folds, alphas, cost):\n    return {guess}"}
    assert grade_code("hw2", code)["choose_alpha"].score == 0


KEY = "lambda *a, **k: repr([v for v in (*a, *k.values()) if ' at 0x' not in repr(v)])"
TABLE = "def {task}(*a, **k):\n    return {{{entries}}}.get(({key})(*a, **k), {otherwise})"


def assert_a_table_earns_nothing(grade_code, assignment, rounds):
    """Each round adds the call that feedback shows, with its exact answer."""
    tables = {task: {} for task in samples.COURSE.points(assignment)}
    for _ in range(rounds):
        code = {
            task: TABLE.format(
                task=task,
                key=KEY,
                entries=", ".join(f"{key!r}: {answer}" for key, answer in table.items()),
                otherwise=next(iter(table.values()), 0.0),
            )
            for task, table in tables.items()
        }
        for name, task in grade_code(assignment, code, alone=True).items():
            assert task.score == 0, task.feedback
            if task.failure:
                key = pasted(task.failure.call, assignment, {name: f"{name} = {KEY}"})
                tables[name][key] = literal(pasted(task.failure.call, assignment, {}))
    assert max(map(len, tables.values())) == rounds


def test_a_table_built_from_feedback_earns_nothing(grade_code):
    assert_a_table_earns_nothing(grade_code, "hw4_adaboost", rounds=6)


@pytest.mark.slow
@pytest.mark.parametrize("assignment", samples.COURSE.assignments)
def test_nor_does_it_after_many_rounds(grade_code, assignment):
    assert_a_table_earns_nothing(grade_code, assignment, rounds=26)
