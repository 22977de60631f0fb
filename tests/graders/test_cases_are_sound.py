"""Properties of every check's cases, judged here in this process."""

import importlib

import numpy as np
import pytest

import grovekit
from grovekit import Ensemble, Node, Split
from grovekit.compare import is_equal
from grovekit.literal import literal
from grovelab.course.layout import Course
from grovelab.grading.cases import Case
from grovelab.running.scoring import score_paths
from grovelab.sandbox import messages
from grovelab.sandbox.wire import to_plain

COURSE = Course.editable()
each_assignment = pytest.mark.parametrize("assignment", COURSE.assignments)
ATOMS = [None, "text", {}, [], np.nan, np.inf, -1, 1e308, 0.5, np.zeros(2), np.zeros((2, 2))]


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
            assert not case.judge(reply(eval(call, namespace))).failed, name
