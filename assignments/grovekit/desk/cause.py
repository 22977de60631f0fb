"""The likely cause of a failing public check, by the observations that the grader makes too."""

import inspect
from collections.abc import Callable
from typing import Any

from grovekit.causes import probes, results
from grovekit.causes.comparisons import Comparison, item_names
from grovekit.compare import Finding
from grovekit.desk.limit import TookTooLong
from grovekit.desk.trying import Namespace, Outcome, silence, try_example
from grovekit.literal import brief

_SECONDS = 0.2
"""For a call with an altered argument, which may not end."""


def likely_cause(outcomes: list[Outcome], namespace: Namespace) -> Finding | None:
    """Of the first failure among a task's `outcomes`, if that is a wrong result."""
    failed = [outcome for outcome in outcomes if outcome.failed]
    if not failed[0].mismatch:
        return None
    function = namespace[failed[0].task]
    wrong = [_compared(outcome, function) for outcome in failed if outcome.mismatch]
    calls = [_probe(outcome, function, namespace) for outcome in outcomes if not outcome.error]
    try:
        with silence():
            probed = probes.unrepeatable(next(call for call in calls if call.failed))
            probed = probed or results.exact(wrong) or probes.ignored_parameter(calls)
    except TookTooLong:
        probed = None
    return probed or results.in_outline(wrong)


def _compared(outcome: Outcome, function: Callable[..., Any]) -> Comparison:
    arguments, expected = _arguments(outcome, function), outcome.example.gives
    return Comparison(arguments, expected, outcome.got, outcome.mismatch, item_names(function))


def _arguments(outcome: Outcome, function: Callable[..., Any]) -> dict[str, Any]:
    """By the student's own names for them. A function such as `lambda *args` has none."""
    given = outcome.example.args
    code = getattr(inspect.unwrap(function), "__code__", None)
    names = list(code.co_varnames[: code.co_argcount]) if code else []
    names += [f"argument {i + 1}" for i in range(len(names), len(given))]
    return dict(zip(names, given, strict=False)) | outcome.example.kwargs


def _probe(outcome: Outcome, function: Callable[..., Any], namespace: Namespace) -> probes.Probe:
    def run(arguments: dict[str, Any]) -> str:
        kwargs = {name: arguments[name] for name in outcome.example.kwargs}
        args = tuple(value for name, value in arguments.items() if name not in kwargs)
        example = outcome.example._replace(args=args, kwargs=kwargs)
        again = try_example(outcome.task, example, namespace, _SECONDS)
        if isinstance(again.error, TookTooLong):
            raise again.error
        return repr(again.error) if again.error else brief(again.got, 10_000)

    return probes.Probe(_arguments(outcome, function), outcome.failed, run)
