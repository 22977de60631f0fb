"""The public checks: a few examples per task, run on the student's own machine."""

import ast
import builtins
import os
import sys
from contextlib import suppress
from functools import partial
from typing import Any

from grovekit import allowed
from grovekit.compare import ABSOLUTE
from grovekit.desk import blame, sources, wording
from grovekit.desk.cause import likely_cause
from grovekit.desk.reading import Statement, names_needed
from grovekit.desk.rehearsal import Rehearsal
from grovekit.desk.trying import (
    SECONDS,
    Example,
    Named,
    Namespace,
    first_failure,
    functions_passed,
    is_validating,
    silence,
    try_example,
    try_examples,
)
from grovekit.desk.wording import Problem

_BRIEFLY = 0.5
"""Seconds for a call that only looks for what the grader would refuse."""


class CheckFailed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the kit."""
        return str(self).splitlines()


_seen: dict[str, tuple[Example, ...]] = {}
"""Per task, the examples of its latest check."""

_as_checked: dict[str, list[Statement]] = {}
"""Per task, the definition that Validate found at its check. A later namesake is scratch work."""


def example(*args: Any, gives: Any, within: float = ABSOLUTE, **kwargs: Any) -> Example:
    """One call's arguments, and the result that it `gives`."""
    return Example(args, kwargs, gives, within)


def check(task: str, *examples: Example) -> None:
    """Try the caller's function named `task` on `examples`, and say how it went.

    A notebook carries on after a failure. Under pytest and `nbgrader validate` it raises.
    """
    __tracebackhide__ = True
    _check(sys._getframe(1).f_globals, task, *examples)


def run_shielded(cell: str, namespace: Namespace) -> None:
    """Run a check cell out of reach of scratch variables named `example`, `gini` and the like."""
    names = {node.id for node in ast.walk(ast.parse(cell)) if isinstance(node, ast.Name)}
    functions = {n: Named(n) for n in names if n in _seen or n not in namespace}
    scope = namespace | functions | vars(builtins) | allowed.given()
    exec(cell, scope | {"check": partial(_check, namespace)})


def passes(task: str, namespace: Namespace) -> bool:
    """Whether its check has been run, and the function as it is now is right on those examples."""
    with silence():
        outcomes = (try_example(task, case, namespace) for case in _seen.get(task, ()))
        return task in _seen and not first_failure(outcomes)


def _check(namespace: Namespace, task: str, *examples: Example) -> None:
    __tracebackhide__ = True
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        raise CheckFailed(
            "This notebook was autograded without Grovelab's configuration, so the hidden "
            "graders did not run and this is not a mark. Run nbgrader in the course folder, "
            "beside the nbgrader_config.py that `grovelab init` wrote."
        )
    _seen[task] = tuple(_with_names(case, namespace) for case in examples)
    problem = (_as_handed_in if is_validating() else _as_it_stands)(task, namespace)
    if problem is None:
        print(f"{task}: the public checks pass. The hidden checks go further: see the docstring.")
    elif is_validating() or not sources.shell():
        raise CheckFailed(problem.text)
    else:
        # Jupyter shades the error stream, so a wrong answer stands out from a blank one.
        print(problem.text, file=sys.stdout if problem.is_unwritten else sys.stderr)


def _as_it_stands(task: str, namespace: Namespace) -> Problem | None:
    statements = sources.in_the_kernel(namespace)
    if error := _syntax_error(task, statements):
        return wording.on_syntax_error(task, error)
    return _refusal(task, statements, namespace) or _wrong_result(task, namespace)


def _as_handed_in(task: str, namespace: Namespace) -> Problem | None:
    """The grader gives a failing task a second run, with repairs, so Validate must too."""
    statements = sources.handed_in(namespace, _seen)
    _as_checked[task] = [s for s in statements if s.is_definition and task in s.binds][-1:]
    if refusal := _refusal(task, statements, namespace):
        return refusal
    if passes(task, namespace):
        return None
    statements += [statement for found in _as_checked.values() for statement in found]
    rehearsal = Rehearsal(sources.folder_of(namespace), SECONDS)
    with rehearsal.of({*_seen, *_roots(task)}, statements, namespace) as repaired:
        return _wrong_result(task, repaired)


def _wrong_result(task: str, namespace: Namespace) -> Problem | None:
    outcomes = try_examples(task, _seen[task], namespace)
    if not (failure := first_failure(outcomes)):
        return None
    _learn_skipped_checks(task, namespace)
    culprit = blame.culprit(failure, _seen, namespace)
    return wording.on_outcomes(
        outcomes, culprit, None if culprit else likely_cause(outcomes, namespace)
    )


def _refusal(task: str, statements: list[Statement], namespace: Namespace) -> Problem | None:
    rehearsal = Rehearsal(sources.folder_of(namespace), _BRIEFLY)
    with rehearsal.of(_roots(task), statements, namespace) as rehearsed:
        outcomes = try_examples(task, _seen[task], rehearsed, _BRIEFLY)
        for outcome in outcomes:
            if isinstance(outcome.error, tuple(wording.REFUSALS)):
                return wording.on_refusal(outcome, blame.culprit(outcome, _seen, rehearsed))
    return None


def _syntax_error(task: str, statements: list[Statement]) -> SyntaxError | None:
    """Why the latest version of the task, or of a helper, has not been run."""
    latest = {name: statement for statement in statements for name in statement.binds}
    for name in sorted(names_needed(_roots(task), statements) & latest.keys()):
        if latest[name].is_definition and latest[name].cell_error:
            return latest[name].cell_error
    return None


def _roots(task: str) -> set[str]:
    return {task, *functions_passed(_seen[task])}


def _learn_skipped_checks(task: str, namespace: Namespace) -> None:
    """`pytest -k` runs one task's check alone, but blame needs the examples of those it uses."""
    for name in sorted(blame.names_used(_roots(task), namespace)):
        if name not in _seen and f"test_{name}" in namespace and not sources.shell():
            with silence(), suppress(Exception):
                namespace[f"test_{name}"]()


def _with_names(case: Example, namespace: Namespace) -> Example:
    """Functions are kept by name, since they may be redefined, and a lambda has none to print."""

    def named(value: Any) -> Any:
        if not callable(value):
            return value
        names = (getattr(value, "__name__", ""), *_seen, *namespace)
        return next((Named(name) for name in names if namespace.get(name) is value), value)

    kwargs = {key: named(value) for key, value in case.kwargs.items()}
    return case._replace(args=tuple(map(named, case.args)), kwargs=kwargs)
