"""Properties of every check's cases, judged here in this process."""

import importlib

import numpy as np
import pytest

import grovekit
from grovekit import Ensemble, Node, Split
from grovekit.compare import is_equal
from grovekit.literal import literal
from grovelab.checks import Mistake
from grovelab.course.layout import Course
from grovelab.course.reference import Reference
from grovelab.grading.cases import Case
from grovelab.running.scoring import score_paths
from grovelab.sandbox import messages
from grovelab.sandbox.runtime import invoke
from grovelab.sandbox.wire import to_plain

COURSE = Course.editable()
each_assignment = pytest.mark.parametrize("assignment", COURSE.assignments)
ATOMS = [None, "text", {}, [], np.nan, np.inf, -1, 1e308, 0.5, np.zeros(2), np.zeros((2, 2))]

VOTE = "np.where(votes.sum(axis=0) > len(trees) / 2, 1.0, 0.0)"
PREDICTIONS = "np.array([tree.predict(X) for tree in trees])"
UNLIKE_SPLITS = "tree.left.is_leaf or tree.left.threshold != tree.right.threshold"
AT_FIRST_PRICE = "vars(measure).setdefault(k[1], k[0]) == k[0]"
AT_LABEL_CHANGES = (
    "np.array([a for a, b in zip(thresholds, np.unique(x)[1:]) "
    "if np.ptp(y[(x == a) | (x == b)])] or thresholds)"
)
NONE_SHORT_YET = "~np.isin(right[:-1, 1:, 2], range(1, min_leaf)).cumsum(0).astype(bool)"
GOOD_ENOUGH = "any(c[-1] > 0.99 for c in candidates)"
# Slips that only a coincidence or an odd scale shows, as `(task, old text, new text)`.
SLIPS = [
    ("cost_complexity", "cost(y) + alpha", "cost(y) + alpha * (abs(X).max() < 999)"),
    ("prune", "as_branch + 1e-10", "as_branch + 1e-10 and (left.is_leaf or right.is_leaf)"),
    ("choose_alpha", "return total", "return min(total, 20)"),
    ("grow_histogram_tree", "found = [", "found = [None if np.isnan(X).mean() > 0.9 else "),
    ("gini", "2 * p * (1 - p)", "round(2 * p * (1 - p), 4)"),
    ("variance", "len(y) == 0", "y.sum() == 0"),
    ("variance", "len(y) == 0", "len(y) == 0 or np.allclose(y, y[0])"),
    ("split_gain", "- children", "- children if criterion(y) - children > 1e-5 else 0"),
    ("gain_ratio", "/ split_information", "/ (min(split_information, entropy(y)) or 1)"),
    ("best_split", "x <= threshold", "x <= threshold + 1e-9"),
    ("best_split", "range(X.shape[1])", "range(min(X.shape))"),
    ("grow_tree", "y[~left], criterion, max_depth - 1", "y[~left], criterion, max_depth"),
    ("decision_path", "not node.is_leaf", "not node.is_leaf and node.value not in (0, 1)"),
    ("feature_importances", "if node.is_leaf", "if node.is_leaf or node.value == 0"),
    ("fit_bagging", "return trees", "return [t for t in trees if not t.is_leaf] or trees"),
    ("majority_vote", VOTE, f"np.median({PREDICTIONS}, axis=0) > 0.5"),
    ("majority_vote", VOTE, f"np.sign({PREDICTIONS} - 0.5).sum(axis=0) > 0"),
    ("squared_cost", "len(y) == 0", "y.sum() == 0"),
    ("cost_complexity", "tree.is_leaf", "not tree.threshold"),
    ("prune", "if node.is_leaf", "if node.is_leaf or node.value in (0, 1)"),
    ("pruning_path", "return path", "return [(min(a, 1000), leaves) for a, leaves in path]"),
    ("choose_alpha", "> 0.5", "> 0.55"),
    ("absolute_derivatives", "score - y)", "score - y) * ~np.isclose(score, y, atol=0)"),
    ("leaf_value", "h.sum()", "h[g != 0].sum()"),
    ("newton_gain", "+ lam", "+ lam + 1e-9"),
    ("best_newton_split", "len(admissible) == 0", "len(admissible) == 0 or g.max() <= 0"),
    ("grow_newton_tree", "depth >= max_depth", "depth >= max_depth or h.sum() < 1"),
    ("fit_boosting", "h[rows]", "np.maximum(h[rows], 1e-3)"),
    ("staged_scores", "model.learning_rate", "(model.learning_rate or 1)"),
    ("early_stopping", "if loss <", "if not losses[best_round] or loss <"),
    ("best_stump", "enumerate(X.T)", "enumerate(X.T[: len(y)])"),
    ("fit_adaboost", "range(n_rounds)", "range(min(n_rounds, 1))"),
    (
        "margins",
        "votes = sum",
        "model = {s.threshold: (a, s) for a, s in model}.values()\n    votes = sum",
    ),
    ("exact_split", "x[:-1] < x[1:]", "(x[:-1] < x[1:]) & (running_g[:-1] != 0)"),
    ("bin_values", "len(edges) + 1", "len(edges) * edges.any() + 1"),
    ("sibling_histogram", "return sibling", "return sibling * (sibling[:, :1] != 0)"),
    ("grow_histogram_tree", "depth == max_depth", "depth == min(max_depth, 4)"),
    ("surrogate_split", "other == feature", "np.array_equal(X[:, other], X[:, feature], True)"),
    ("best_split", "tree_thresholds(x)", "tree_thresholds(x)[: 1 - min_leaf or None]"),
    ("majority_vote", "tree.predict(X) > 0.5", "tree.predict(X).round()"),
    ("cost_complexity", "left + right", f"left + right if {UNLIKE_SPLITS} else left"),
    ("pruning_path", "min(links)", f"min(k for k in links if not k[1] or {AT_FIRST_PRICE})"),
    ("early_stopping", "best_round, len(losses) - 1", "m - np.argmin(losses[::-1]), m"),
    ("best_stump", "np.unique(x)[:-1]", f"np.unique(x)[:-1]; thresholds = {AT_LABEL_CHANGES}"),
    ("reweight", "return moved", "moved = moved.clip(1e-9); return moved"),
    ("fit_adaboost", "return model", "return list(dict(model).items())"),
    ("exact_split", "(H_L + lam)", "np.maximum(H_L + lam, 1e-3)"),
    ("best_histogram_split", "(sums[..., 1] + lam)", "np.maximum(sums[..., 1] + lam, 1e-3)"),
    ("best_histogram_split", "gains = score", f"admissible[1:] &= {NONE_SHORT_YET}; gains = score"),
    ("grow_histogram_tree", "splits if split[-1] >=", "splits[::-1] if split[-1] + 0.005 >="),
    ("surrogate_split", "other == feature", f"other == feature or {GOOD_ENOUGH}"),
]
HARMLESS = [
    ("variance", "float(deviations @ deviations) / len(y)", "np.mean(y**2) - y.mean() ** 2"),
    ("gain_ratio", "/ split_information", "/ (split_information + 1e-12)"),
    ("best_split", "x <= threshold", "x <= threshold + 1e-12"),
    ("squared_cost", "deviations @ deviations", "y @ y - y.sum() ** 2 / len(y)"),
    ("newton_gain", "+ lam", "+ lam + 1e-12"),
    ("best_newton_split", "H_left + lam) +", "H_left + lam + 1e-12) +"),
    ("reweight", "return moved", "moved = moved.clip(1e-12); return moved"),
    ("reweight", "moved.sum()", "moved.sum() + 1e-12"),
    ("best_histogram_split", "+ lam", "+ lam + 1e-12"),
]


def checks(assignment, seed):
    """Each check as `(name, is general, cases)`."""
    reference = vars(importlib.import_module(f"solutions.{assignment}"))
    for path in sorted((COURSE.graders / assignment).glob("test_*.py")):
        module = importlib.import_module(f"graders.{assignment}.{path.stem}")
        for name, test in vars(module).items():
            if name.startswith("test_") and hasattr(test, "made_of"):
                (mark,), (calls, verify) = test.pytestmark, test.made_of
                made = calls(np.random.default_rng(seed))
                cases = [Case(mark.args[0], call, verify, reference) for call in made]
                yield name, mark.kwargs["general"], cases


def reply(value):
    return messages.encode(messages.Returned(to_plain(value)))


def damaged(value, rng):
    """`value` with one part, or all of it, replaced by something of another kind."""
    if rng.random() < 0.75:
        if isinstance(value, Node | Ensemble):
            fields = dict(vars(value))
            name = rng.choice(list(fields))
            return type(value)(**fields | {name: damaged(fields[name], rng)})
        if isinstance(value, list | tuple) and value:
            items, i = list(value), rng.integers(len(value))
            items[i] = damaged(items[i], rng)
            return items
    junk = [*ATOMS, Node(0.5), Node(0.5, 0, 0.5), Split(9, 0.5, 0.5), (0, 1), [[1], [1, 2]]]
    return junk[rng.integers(len(junk))]


@each_assignment
def test_slips_are_caught_and_harmless_guards_are_not(assignment):
    reference = Reference(COURSE.solution(assignment))
    cases = [case for *_, cases in checks(assignment, 0) for case in cases]
    for edit in SLIPS + HARMLESS:
        task, old, new = edit
        if task in reference.functions:
            edited = Mistake(task, "", old, new).applied_to(reference.functions[task])
            exec(reference.module(**{task: edited}), names := {})
            trials = [c.judge(invoke(names, {}, task, c.request)) for c in cases if c.task == task]
            assert not all(trial.failed for trial in trials), edit
            assert any(trial.failed for trial in trials) == (edit in SLIPS), edit


def test_no_rank_or_place_among_the_alphas_wins_more_than_a_third_of_the_general_calls():
    for seed in range(3):
        cases = next(cases for _, general, cases in checks("hw2_pruning", seed) if general)
        for order in (list, sorted):
            winners = [order(case.arguments["alphas"]).index(case.expected) for case in cases]
            assert len(set(winners)) == len(winners) >= 3


@each_assignment
def test_no_constant_passes_a_general_check(assignment):
    for seed in range(5):
        for name, general, cases in checks(assignment, seed):
            for constant in (reply(case.expected) for case in cases if general):
                assert any(case.judge(constant).failed for case in cases), (name, seed)


@each_assignment
def test_a_constant_earns_nothing_even_if_it_looks_like_a_mistake(assignment, tmp_path):
    constants = {task: ["None", "0.0", "Node(0.0)", "[]"] for task in COURSE.points(assignment)}
    for _, _, cases in checks(assignment, 1):
        constants[cases[0].task].append(literal(cases[0].expected))
    paths = [tmp_path / f"{number}.py" for number in range(9)]
    for number, path in enumerate(paths):
        path.write_text(
            "\n".join(
                f"def {task}(*args, **kwargs): return {values[number % len(values)]}"
                for task, values in constants.items()
            )
        )
    for result in score_paths(COURSE, assignment, paths, seed=0, jobs=1):
        earned = {name: task.mistake for name, task in result.tasks.items() if task.score}
        assert result.score == 0, (result.path, earned)


@each_assignment
def test_a_general_check_cannot_be_memorised(assignment):
    for (name, general, one), (*_, other) in zip(
        checks(assignment, 1), checks(assignment, 2), strict=True
    ):
        if general:
            answers = [[case.expected for case in cases] for cases in (one, other)]
            assert not is_equal(*answers), name


@each_assignment
def test_a_malformed_result_gets_a_verdict_and_never_breaks_the_grader(assignment):
    rng = np.random.default_rng(0)
    for name, _, cases in checks(assignment, 0):
        for case in cases:
            assert case.judge(reply("text")).failed, name
            for _ in range(12):
                case.judge(reply(damaged(case.expected, rng)))


@each_assignment
def test_every_call_can_be_pasted_and_gives_the_expected_result(assignment):
    reference = vars(importlib.import_module(f"solutions.{assignment}"))
    for name, _, cases in checks(assignment, 0):
        for case in cases:
            assert len(case.text) <= 6000, name
            namespace = vars(grovekit) | reference
            *setup, call = case.text.split("; ")
            exec("\n".join(setup), namespace)
            assert is_equal(eval(call, namespace), case.expected), name
