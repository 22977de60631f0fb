"""What the lessons state about themselves, and what the kit must not give away."""

import importlib
import inspect
import pkgutil
import re

import matplotlib.pyplot as plt
import pytest

import grovekit
from grovekit import selfcheck
from grovekit.experiments.runner import Experiment
from grovelab.course.rubrics import read_questions
from tools import samples

assignments = pytest.mark.parametrize("assignment", samples.COURSE.assignments)


def lesson(assignment):
    return samples.COURSE.lesson(assignment).read_text("utf-8")


@assignments
def test_headings_and_rubrics_state_the_real_points(assignment):
    points = samples.COURSE.points(assignment)
    shown = samples.COURSE.stub(assignment, ".ipynb").read_text("utf-8")
    assert re.findall(r"### Task (\d+): .* \(`(\w+)`, (\d+) points\)", shown) == [
        (str(number), task, f"{worth:g}") for number, (task, worth) in enumerate(points.items(), 1)
    ]
    questions = read_questions(samples.COURSE, assignment)
    for question in questions:
        assert question.has_names and not question.notes
        assert sum(line.worth for line in question.lines) == question.points
    automatic, written = sum(points.values()), sum(question.points for question in questions)
    assert automatic + written == 100
    assert (
        f"{len(points)} functions to write ({automatic:g} points) "
        f"and {len(questions)} written questions ({written:g} points)"
    ) in shown


@assignments
def test_every_experiment_is_shown_once_and_after_the_tasks_that_it_needs(assignment):
    text, lab = lesson(assignment), importlib.import_module(f"grovekit.experiments.{assignment}")
    experiments = {name: e for name, e in vars(lab).items() if isinstance(e, Experiment)}
    assert sorted(re.findall(r"(?m)^lab\.(\w+)\(\)$", text)) == sorted(experiments)
    for name, experiment in experiments.items():
        before = text.partition(f"\nlab.{name}()\n")[0]
        assert set(experiment.needs) <= set(re.findall(r'task="(\w+)"', before)), name


@assignments
def test_no_function_of_the_kit_passes_a_tasks_public_checks(assignment, monkeypatch):
    kit = {
        function
        for module in pkgutil.walk_packages(grovekit.__path__, "grovekit.")
        for function in vars(importlib.import_module(module.name)).values()
        if inspect.isfunction(function) and function.__module__.startswith("grovekit.")
    }
    monkeypatch.setattr(selfcheck, "_seen", {})
    monkeypatch.setattr(plt, "subplots", None)  # a function that draws is no answer, and is slow
    namespace = vars(grovekit) | vars(importlib.import_module(f"solutions.{assignment}"))
    for cell in samples.notebook(assignment, {})["cells"]:
        if cell["id"].startswith("check-"):
            exec("".join(cell["source"]), namespace)
    for task in samples.COURSE.points(assignment):
        assert [f for f in kit if selfcheck.passes(task, namespace | {task: f})] == []
