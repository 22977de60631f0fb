"""The public examples accept every right answer, and fail the slips that would cost most."""

import dataclasses
import functools
import importlib

import numpy as np
import pytest

import grovekit
from grovekit import selfcheck
from grovelab.authoring.mutants import mutants
from grovelab.course.reference import Reference
from grovelab.grading.collection import collect
from grovelab.grading.suite import Suite
from grovelab.sandbox.runtime import invoke
from tools import samples

pytestmark = [
    pytest.mark.parametrize("assignment", samples.COURSE.assignments),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),
]

# Edits to the reference that make the other choice wherever a docstring allows two.
LAST_TIE = {
    "next(split for split in splits if": "next(split for split in splits[::-1] if",
    "(gains >= best - 1e-9 * max(1, best)).argmax()": "np.flatnonzero(gains >= best - 1e-9)[-1]",
    "np.argmax(gains >= best - 1e-9 * max(1, best))": "np.flatnonzero(gains >= best - 1e-9)[-1]",
    "split for split in splits if split[-1]": "split for split in splits[::-1] if split[-1]",
    "for c in candidates if": "for c in candidates[::-1] if",
    "max(candidates, key": "max(candidates[::-1], key",
}
OTHER_SIDE_OF_THE_BAR = {
    "splits), default=0.0)": "splits), default=-1.0)",
    "initial=0.0": "initial=-1.0",
    "best <= 1e-9": "best < -1e-9",
    "min_gain + 1e-9": "min_gain - 1e-9",
    "as_branch + 1e-10": "as_branch - 1e-10",
    "alpha <= path[-1][0] + 1e-9": "False",
}
# Rounding changes none of these results by more than the task allows.
UNHARMED_BY_ROUNDING = {
    *("majority_vote", "error_cost", "count_leaves", "choose_alpha", "absolute_derivatives"),
    *("log_loss", "early_stopping", "best_stump", "bin_values", "surrogate_split"),
}


@pytest.fixture(autouse=True)
def fresh_checks(monkeypatch):
    monkeypatch.setattr(selfcheck, "_seen", {})


@functools.cache
def reference(assignment):
    return Reference(samples.COURSE.solution(assignment))


@functools.cache
def check_cells(assignment):
    cells = samples.notebook(assignment, {})["cells"]
    return {
        cell["id"].removeprefix("check-"): compile("".join(cell["source"]), cell["id"], "exec")
        for cell in cells
        if cell["id"].startswith("check-")
    }


def run(source):
    names = vars(grovekit) | {"__name__": __name__, "np": np}
    exec(source, names)
    return names


def passes(assignment, task, names):
    try:
        exec(check_cells(assignment)[task], names)
    except selfcheck.CheckFailed:
        return False
    return True


def failing(assignment, source):
    names = run(source)
    return [task for task in check_cells(assignment) if not passes(assignment, task, names)]


def test_every_right_solution_passes(assignment):
    paths = list((samples.COURSE.graders / assignment / "right").glob("*.py"))
    assert paths
    for path in [samples.COURSE.solution(assignment), *paths]:
        assert failing(assignment, path.read_text("utf-8")) == [], path


@pytest.mark.parametrize("edits", [LAST_TIE, OTHER_SIDE_OF_THE_BAR], ids=["tie", "bar"])
def test_no_example_depends_on_a_choice_that_is_left_open(assignment, edits):
    solutions = "".join(reference(name).module() for name in samples.COURSE.assignments)
    source = reference(assignment).module()
    for old, new in edits.items():
        assert old in solutions
        source = source.replace(old, new)
    assert failing(assignment, source) == []


def test_every_mutant_that_is_a_right_answer_passes(assignment):
    path = samples.COURSE.graders / assignment / "equivalent_mutants.txt"
    listed = path.read_text("utf-8").splitlines()
    for task, function in reference(assignment).functions.items():
        if any(line.startswith(f"{task}: ") for line in listed):
            for line, source in mutants(function):
                if f"{task}: {line}" in listed:
                    names = run(reference(assignment).module(**{task: source}))
                    assert passes(assignment, task, names), line


@functools.cache
def hidden_checks(assignment, seed):
    solution = importlib.import_module(f"solutions.{assignment}")
    return Suite(collect(samples.COURSE.graders, assignment), vars(solution), seed)


def test_a_mistake_that_is_wrong_on_most_general_calls_fails(assignment):
    suite = hidden_checks(assignment, 0)
    missed = []
    for mistake in samples.mistakes(assignment):
        task = mistake.task
        source = mistake.applied_to(reference(assignment).functions[task])
        names = run(reference(assignment).module(**{task: source}))
        if passes(assignment, task, names):
            general = [check for check in suite.checks[task] if check.general]
            cases = [case for check in general for case in suite.cases(task, *check.made_of)]
            wrong = [case.judge(invoke(names, {}, task, case.request)).failed for case in cases]
            if np.mean(wrong) >= 0.5:
                missed.append(f"{task}: {mistake.hint}")
    assert missed == []


def rounded(value):
    if dataclasses.is_dataclass(value):
        return type(value)(*map(rounded, vars(value).values()))
    if isinstance(value, list | tuple):
        return list(map(rounded, value))
    return np.round(value, 6) if isinstance(value, float | np.ndarray) else value


def test_a_result_rounded_to_six_places_fails_here_and_in_the_grader(assignment):
    """Else Validate would fail work that gets full marks."""
    escaped = []
    for task in check_cells(assignment).keys() - UNHARMED_BY_ROUNDING:
        names = run(reference(assignment).module())
        exact = vars(importlib.import_module(f"solutions.{assignment}"))[task]
        names[task] = lambda *args, exact=exact, **kwargs: rounded(exact(*args, **kwargs))
        assert not passes(assignment, task, names), task
        for suite in (hidden_checks(assignment, seed) for seed in range(3)):
            cases = (c for check in suite.checks[task] for c in suite.cases(task, *check.made_of))
            if not any(case.judge(invoke(names, {}, task, case.request)).failed for case in cases):
                escaped.append(task)
    assert not escaped, " ".join(sorted(set(escaped)))
