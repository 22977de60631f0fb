"""Calls that carry no points: fresh ones, the public examples, and changed ones."""

import contextlib
import importlib
import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from grovekit import allowed
from grovekit.compare import Finding
from grovekit.desk.trying import Example
from grovelab.checks import Call, Calls, Verify
from grovelab.course.cells import CHECK_PREFIX
from grovelab.grading.cases import Case
from grovelab.grading.suite import Suite
from grovelab.sandbox import messages
from grovelab.submission.documents import Cell

Arguments = dict[str, Any]

_UNSEEN_CALLS, _MOST_DRAWS = 12, 6
_MOST_KEPT_BYTES = 4_000_000


class Variations(NamedTuple):
    """The changes to a call that mean something, which only the course can know."""

    smaller: Callable[[str, Arguments], Iterator[Arguments]]
    misreadings: Callable[[Arguments], Iterator[tuple[Finding, Callable[[Arguments], Arguments]]]]
    circumstances: Callable[[Arguments], Iterator[tuple[Finding, Arguments | None]]]

    @classmethod
    def of_the_course(cls) -> Variations:
        modules = (importlib.import_module(f"graders.variations.{name}") for name in cls._fields)
        return cls(*map(getattr, modules, cls._fields, strict=True))


class Variants:
    """The reference's answers are kept for the whole class, as those to the checks are."""

    def __init__(self, suite: Suite, variations: Variations, lesson: list[Cell]) -> None:
        self._suite, self.variations, self._lesson = suite, variations, lesson
        self._public: dict[str, list[Case]] = {}
        self._unseen: dict[str, list[Case]] = {}
        self._changed: dict[tuple[str, bytes], Case | None] = {}
        self._kept_bytes = 0

    def unseen(self, task: str) -> list[Case]:
        """More calls from the task's general checks, none of which is graded."""
        if task not in self._unseen:
            general = self._general(task)
            known = {case.request for part in general for case in self._suite.cases(task, *part)}
            cases = []
            for draw, (calls, verify) in itertools.product(range(_MOST_DRAWS), general):
                for call in calls(self._suite.generator(f"{task}.{calls.__name__}.{draw}")):
                    case = Case(task, call, verify, self._suite.reference)
                    if case.request not in known:
                        known.add(case.request)
                        cases.append(case)
                if len(cases) >= _UNSEEN_CALLS and calls is general[-1][0]:
                    break
            self._unseen[task] = cases
        return self._unseen[task]

    def public(self, task: str) -> list[Case]:
        """The examples that students were given. Empty if they use a name of the lesson's own."""
        if task not in self._public:
            examples: list[Example] = []
            names = allowed.given() | dict(self._suite.reference)
            names["check"] = lambda _, *given: examples.extend(given)
            self._public[task] = []
            with contextlib.suppress(Exception):
                exec(
                    next(c.source for c in self._lesson if c.grade_id == CHECK_PREFIX + task), names
                )
                verify, reference = self._general(task)[0][1], self._suite.reference
                self._public[task] = [
                    Case(task, Call(e.args, e.kwargs), verify, reference) for e in examples
                ]
        return self._public[task]

    def defaults(self, task: str) -> Arguments:
        parameters = inspect.signature(self._suite.reference[task]).parameters
        return {name: p.default for name, p in parameters.items() if p.default is not p.empty}

    def like(self, model: Case, arguments: Arguments) -> Case | None:
        """A call that passes `arguments` as `model` passes its own, judged by the general rule.

        None if the task has no such rule, or the reference has no right answer to the call.
        """
        task, call = model.task, call_like(model, arguments)
        key = task, messages.encode_call(call.args, call.kwargs, call.counts_draws)
        if key not in self._changed:
            self._kept_bytes += len(key[1])
            if self._kept_bytes > _MOST_KEPT_BYTES:
                self._changed, self._kept_bytes = {}, len(key[1])
            try:
                verify = self._general(task)[0][1]
                self._changed[key] = Case(task, call, verify, self._suite.reference)
            except Exception:  # a rule may assume what a changed call no longer keeps to
                self._changed[key] = None
        return self._changed[key]

    def _general(self, task: str) -> list[tuple[Calls, Verify | None]]:
        checks = (check for check in self._suite.checks[task] if not check.needs_pytest)
        return [check.made_of for check in checks if check.general and check.made_of]


def call_like(model: Case, arguments: Arguments) -> Call:
    by_position = list(model.arguments)[: len(model.call.args)]
    keywords = {name: value for name, value in arguments.items() if name not in by_position}
    args = tuple(arguments[name] for name in by_position)
    return Call(args, keywords, counts_draws=model.call.counts_draws)
