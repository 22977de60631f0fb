"""Finds the earlier function that may be behind a failing call."""

import inspect
from collections.abc import Iterator, Mapping
from functools import cache, partial
from types import CodeType
from typing import Any

from grovekit.desk.trying import (
    Example,
    Namespace,
    Outcome,
    functions_passed,
    silence,
    try_examples,
)


def culprit(
    failure: Outcome, examples: Mapping[str, tuple[Example, ...]], namespace: Namespace
) -> str | None:
    """Another task that the failing call uses, and that fails its `examples` by its own fault."""

    @cache
    def failures(task: str) -> list[Outcome]:
        with silence():
            return [o for o in try_examples(task, examples[task], namespace) if o.failed]

    def behind(outcome: Outcome, cleared: frozenset[str]) -> str | None:
        cleared |= {outcome.task}
        used = names_used({outcome.task, *functions_passed([outcome.example])}, namespace)
        for task in examples:
            is_suspect = task in used - cleared
            if is_suspect and any(not behind(own, cleared) for own in failures(task)):
                return task
        return None

    return behind(failure, frozenset())


def names_used(roots: set[str], namespace: Namespace) -> set[str]:
    """`roots`, the names in those functions, the names in the functions so named, and so on."""
    used = set(roots)
    pending = [(name, namespace) for name in roots]
    while pending:
        name, scope = pending.pop()
        for function in _functions_in(scope.get(name)):
            fresh = set(_names_in(function.__code__)) - used
            used |= fresh
            pending += [(name, function.__globals__) for name in fresh]
    return used


def _functions_in(value: Any) -> list[Any]:
    if isinstance(value, partial):
        return [f for part in (value.func, *value.args) for f in _functions_in(part)]
    members = vars(value).values() if isinstance(value, type) else [value]
    return list(filter(inspect.isfunction, map(inspect.unwrap, filter(callable, members))))


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
