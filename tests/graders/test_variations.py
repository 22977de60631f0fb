"""A shrunk call is one that the docstring allows, so every right solution must be right on it."""

import importlib
import runpy

import numpy as np
import pytest

from graders.variations.circumstances import circumstances
from graders.variations.misreadings import misreadings
from graders.variations.smaller import smaller
from grovelab.grading.collection import collect
from grovelab.grading.suite import Suite
from grovelab.grading.variants import Variants, Variations
from grovelab.sandbox.runtime import invoke
from tools import samples

COURSE = samples.COURSE


def shrunk_calls(assignment, seed, starts):
    """Random walks from some of each task's calls down to one that cannot shrink."""
    reference = vars(importlib.import_module(f"solutions.{assignment}"))
    suite = Suite(collect(COURSE.graders, assignment), reference, seed)
    variants, rng = Variants(suite, Variations.of_the_course(), []), np.random.default_rng(seed)
    for task, checks in suite.checks.items():
        cases = [case for check in checks for case in suite.cases(task, *check.made_of)]
        cases = [case for case in cases if len(case.request) < 2000]
        for index in rng.permutation(len(cases))[:starts]:
            case = cases[index]
            while steps := list(smaller(task, variants.defaults(task) | case.arguments)):
                case = variants.like(case, steps[rng.integers(len(steps))])
                assert case, f"the reference has no answer to a smaller call of {task}"
                yield case


def assert_right_solutions_pass(assignment, seed, starts):
    solutions = {
        path.name: runpy.run_path(str(path))
        for path in (COURSE.graders / assignment / "right").glob("[!_]*.py")
    }
    for case in shrunk_calls(assignment, seed, starts):
        for name, functions in solutions.items():
            with np.errstate(all="ignore"):
                trial = case.judge(invoke(functions, {}, case.task, case.request))
            assert not trial.failed, (name, case.text, trial.mismatch or trial.reply)
        assert all(finding.text for finding, _ in circumstances(case.arguments))
        assert all(change(case.arguments) for _, change in misreadings(case.arguments))


@pytest.mark.parametrize("assignment", COURSE.assignments)
def test_right_solutions_pass_on_shrunk_calls(assignment):
    assert_right_solutions_pass(assignment, seed=0, starts=3)


@pytest.mark.slow
@pytest.mark.parametrize("assignment", COURSE.assignments)
def test_and_on_those_from_every_call(assignment):
    for seed in range(3):
        assert_right_solutions_pass(assignment, seed, starts=100)
