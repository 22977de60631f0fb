"""The notebooks and scripts as a student uses them, with assignments/ alone."""

import importlib
import re

import pytest

from courses import run
from tools import samples

assignments = pytest.mark.parametrize("assignment", samples.COURSE.assignments)
PASSES = "{}: the public checks pass. The hidden checks go further: see the docstring.\n"
WRONG_BEYOND_THE_CHECKS = """
def only_in_checks(right):
    import functools, traceback

    @functools.wraps(right)
    def answer(*args, **kwargs):
        if any(frame.filename.endswith("selfcheck.py") for frame in traceback.extract_stack()):
            return right(*args, **kwargs)
        return [][0]

    return answer
"""


def said(cell):
    return "".join(out.get("text") or out.data.get("text/plain", "") for out in cell.outputs)


def checks(notebook):
    return {c.id.removeprefix("check-"): c for c in notebook.cells if c.id.startswith("check-")}


def experiments(notebook, assignment):
    """Each experiment's cell, with the tasks that it needs."""
    lab = importlib.import_module(f"grovekit.experiments.{assignment}")
    found = [
        (cell, getattr(lab, call[1]).needs)
        for cell in notebook.cells
        if (call := re.match(r"lab\.(\w+)\(", cell.source))
    ]
    assert found
    return found


@assignments
def test_a_solved_notebook_passes_its_checks_and_shows_every_experiment(solved, assignment):
    notebook = solved(assignment)
    assert {task: said(cell) for task, cell in checks(notebook).items()} == {
        task: PASSES.format(task) for task in samples.COURSE.points(assignment)
    }
    for cell, _ in experiments(notebook, assignment):
        # An experiment that waits, stops or warns says so on a stream.
        assert {output.output_type for output in cell.outputs} == {"display_data"}, said(cell)
        status_line, *exhibits = cell.outputs
        assert not any(status_line.data.values())
        assert exhibits
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/png" in output.get("data", ()) for output in outputs) >= 5


@assignments
def test_a_blank_notebook_runs_to_its_end_saying_what_is_still_to_do(student, assignment):
    notebook = student.execute(samples.notebook(assignment, {}))
    for task in samples.COURSE.points(assignment):
        assert said(checks(notebook)[task]).startswith(f"{task}: still to do.")
    for cell, needs in experiments(notebook, assignment):
        if needs:
            assert said(cell).startswith(f"This experiment waits for {', '.join(needs)} to pass")


@assignments
def test_functions_that_pass_only_the_public_checks_stop_each_experiment(student, assignment):
    code = {
        task: f"{WRONG_BEYOND_THE_CHECKS}\n{answer}\n{task} = only_in_checks({task})"
        for task, answer in samples.answers(assignment).items()
    }
    notebook = student.execute(samples.notebook(assignment, code))
    for cell, needs in experiments(notebook, assignment):
        if needs:
            assert "This experiment stopped. Look again at" in said(cell), cell.source
            assert said(cell).endswith("in answer: return [][0]\n")


def test_a_wrong_function_is_explained_and_holds_back_its_experiments(student):
    code = samples.answers("hw4_adaboost") | {"stump_weight": "def stump_weight(e): return e"}
    notebook = student.execute(samples.notebook("hw4_adaboost", code))
    cell = checks(notebook)["stump_weight"]
    assert {output.name for output in cell.outputs} == {"stderr"}
    assert "stump_weight(0.2)\n  expected: 0.69314718\n  got:      0.2" in said(cell)
    for cell, needs in experiments(notebook, "hw4_adaboost"):
        assert ("waits for stump_weight" in said(cell)) == ("stump_weight" in needs)


@assignments
def test_pytest_runs_the_same_checks_on_the_script(student, assignment):
    def outcomes(script):
        command = "pytest", "-v", "--disable-plugin-autoload", script
        done = run(*command, cwd=student.path, env=student.environment, check=False)
        return dict(re.findall(r"::test_(\w+) (PASSED|FAILED)", done.stdout)), done

    tasks = samples.COURSE.points(assignment)
    found, done = outcomes(f"{assignment}.py")
    assert (found, done.returncode) == (dict.fromkeys(tasks, "FAILED"), 1)
    assert all(f"{task}: still to do." in done.stdout for task in tasks)

    stub = (student.path / f"{assignment}.py").read_text("utf-8")
    filled = student.path / f"solved_{assignment}.py"
    filled.write_text("\n\n".join([stub, *samples.answers(assignment).values()]), "utf-8")
    found, done = outcomes(filled.name)
    filled.unlink()  # Validate would find its answers, as the grader would
    assert (found, done.returncode) == (dict.fromkeys(tasks, "PASSED"), 0)

    for cell in samples.notebook(assignment, {})["cells"]:
        if cell["id"].startswith("check-"):
            assert " ".join("".join(cell["source"]).split()) in " ".join(stub.split())


def test_nbgrader_validate_fails_a_blank_notebook_and_passes_a_solved_one(student):
    def validate(name):
        return run("nbgrader", "validate", name, cwd=student.path, env=student.environment).stdout

    report = validate("hw1_trees.ipynb")
    assert "VALIDATION FAILED ON 15 CELL(S)" in report  # 12 tasks and 3 written questions
    assert "gini: still to do." in report
    filled = samples.notebook("hw1_trees", samples.answers("hw1_trees"), "An answer.")
    assert "Success!" in validate(samples.save(filled, student.path / "solved.ipynb").name)


@pytest.mark.parametrize("mode", ["validate", "autograde"])
def test_nbgrader_alone_skips_experiments_and_never_pays_for_the_public_checks(student, mode):
    filled = samples.notebook("hw1_trees", samples.answers("hw1_trees"))
    notebook = student.execute(filled, allow_errors=True, NBGRADER_EXECUTION=mode)
    for cell, _ in experiments(notebook, "hw1_trees"):
        assert said(cell) == "Experiments are skipped while nbgrader runs the notebook.\n"
    assert len(checks(notebook)) == 12
    for task, cell in checks(notebook).items():
        if mode == "validate":
            assert said(cell) == PASSES.format(task)
        else:
            (output,) = cell.outputs
            assert output.output_type == "error"
            assert "autograded without Grovelab's configuration" in "".join(output.traceback)
