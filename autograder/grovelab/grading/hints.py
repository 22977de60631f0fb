"""Finds the catalogued mistake that a student's wrong results match."""

import marshal
from collections.abc import Collection

from grovelab.checks import Mistake
from grovelab.course.reference import Reference
from grovelab.errors import CannotGrade
from grovelab.grading.suite import Attempt, Suite
from grovelab.sandbox.messages import Execute
from grovelab.sandbox.replay import Program, Replay, Step
from grovelab.sandbox.workers import Sandbox

# Not all of the failing cases: the same mistake in other code may break a tie another way.
_ENOUGH_AGREEMENT = 2 / 3


def compiled(source: str) -> bytes:
    """Reference code, ready for a worker."""
    return marshal.dumps(compile(source, "<reference>", "exec"))


def mistaken_functions(
    mistakes: list[Mistake], reference: Reference, tasks: Collection[str]
) -> dict[Mistake, bytes]:
    """Each mistake's code. A stale one is refused, since leaving it out would move marks."""
    functions, stale = {}, []
    for mistake in (mistake for mistake in mistakes if mistake.task in tasks):
        source = mistake.applied_to(reference.functions[mistake.task])
        try:
            functions[mistake] = compiled(source or "")
        except SyntaxError as error:
            raise CannotGrade(f"{mistake.place}: the new text does not parse: {error}") from None
        if source is None:
            stale.append(f"\n  {mistake.place}: {mistake.hint}")
    if stale:
        raise CannotGrade(
            "The old text of these mistakes is no longer in the solution exactly once. "
            f"Change it to match the solution, or delete the mistake.{''.join(stale)}"
        )
    return functions


class Catalogue:
    """What each known mistake does on one suite's cases. They are run when first needed."""

    def __init__(
        self, mistakes: dict[Mistake, bytes], reference: Reference, suite: Suite, sandbox: Sandbox
    ) -> None:
        self._mistakes, self._reference = mistakes, Step(Execute(compiled(reference.module())))
        self._suite, self._sandbox = suite, sandbox
        self._attempts: dict[str, dict[Mistake, Attempt]] = {}

    def recognise(self, task: str, attempt: Attempt) -> Mistake | None:
        """The mistake behind a failed attempt, if it is a known one."""
        failed = {i for i, trial in enumerate(attempt.trials) if trial.failed}
        best, best_fit = None, (0.0, 0)
        for mistake, mistaken in self._mistaken_attempts(task).items():
            theirs = {i for i, trial in enumerate(mistaken.trials) if trial.failed}
            pairs = [(attempt.trials[i], mistaken.trials[i]) for i in failed & theirs]
            others = [(one, other) for one, other in pairs if not one.gave_the_same_as(other)]
            same = len(pairs) - len(others)
            alike = same + sum(one.broke_the_same_rule_as(other) for one, other in others)
            agreement = alike / max(len(failed | theirs), 1)
            # An answer that is right in general may hold this mistake among others. One case
            # alone can match by chance.
            one_of_several = 1 < alike == len(theirs) and attempt.passed_a_general_check
            fit = agreement, same
            if fit > best_fit and (agreement >= _ENOUGH_AGREEMENT or one_of_several):
                best, best_fit = mistake, fit
        return best

    def _mistaken_attempts(self, task: str) -> dict[Mistake, Attempt]:
        if task not in self._attempts:
            programs = {
                mistake: Program([self._reference, Step(Execute(code))])
                for mistake, code in self._mistakes.items()
                if mistake.task == task
            }
            with Replay(self._sandbox) as replay:
                self._attempts[task] = {
                    mistake: self._suite.run(task, program, replay)
                    for mistake, program in programs.items()
                }
        return self._attempts[task]
