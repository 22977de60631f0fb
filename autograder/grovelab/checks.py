"""What a grader is written with. docs/authoring.md shows how."""

import hashlib
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pytest

from grovekit.compare import Finding, Mismatch

Verify = Callable[..., None]
"""`verify(actual, expected, *args, **kwargs)` raises `Mismatch` unless `actual` is right."""


@dataclass(frozen=True)
class Call:
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    verify: Verify | None = None
    text: str | None = None
    counts_draws: bool = False

    def verified_by(self, verify: Verify) -> Call:
        """Judge this call by its own rule, such as a lecture's figure."""
        return replace(self, verify=verify)

    def shown_as(self, text: str) -> Call:
        """Python that makes the same call, for one whose arguments are too long to print."""
        return replace(self, text=text)

    def with_exact_draws(self) -> Call:
        """The generator must be left as the reference leaves it, since the caller draws next."""
        return replace(self, counts_draws=True)


def call(*args: Any, **kwargs: Any) -> Call:
    """The arguments of one call. A reference function among them means the student's own."""
    return Call(args, kwargs)


Calls = Callable[[np.random.Generator], Iterable[Call]]


def check(
    task: str, weight: float = 1, general: bool = False, verify: Verify | None = None
) -> Callable[[Calls], Callable[..., None]]:
    """Make a pytest test of a function that yields calls, given a seeded generator.

    The student's results must equal the reference's or, if there is a `verify`, satisfy it.
    The docstring is the check's name. A `general` check is one that no constant or memorised
    answer can pass. A wrong answer is tried on more of its calls, to tell it from a table.
    """

    def as_test(calls: Calls) -> Callable[..., None]:
        def test(student: Any) -> None:
            student.face(calls, verify)

        test.__doc__ = calls.__doc__
        vars(test).update(made_of=(calls, verify), place_as=calls)
        pytest.mark.task(task, weight=weight, general=general)(test)
        return test

    return as_test


def require(condition: Any, why: str, *figures: Any, finding: Finding | None = None) -> None:
    """A rule for a result. Students read `why` when it is broken.

    Two results count as wrong in the same way if they break one rule with equal `figures`.
    A `finding` says in general what a function that breaks the rule does wrong.
    """
    if not condition:
        raise Mismatch(why, *figures, finding=finding)


class Mistake:
    """A realistic wrong answer: the reference function with `old` text replaced by `new`."""

    def __init__(self, task: str, hint: str, *old_then_new: str) -> None:
        self.task, self.hint = task, hint
        self._edits = list(zip(old_then_new[::2], old_then_new[1::2], strict=True))
        # The id follows the edit, so rewording the hint does not change it.
        self.id = f"{task}.{hashlib.sha256(repr(self._edits).encode()).hexdigest()[:8]}"
        caller = sys._getframe(1)
        self.place = f"{caller.f_code.co_filename}, line {caller.f_lineno}"

    def applied_to(self, source: str) -> str | None:
        """The mistaken function, or None if some `old` is not in its body exactly once."""
        head, marker, body = source.partition("BEGIN SOLUTION")
        for old, new in self._edits:
            if body.count(old) != 1:
                return None
            body = body.replace(old, new)
        return head + marker + body
