"""Names the catalogued mistake that a student's wrong results match."""

import marshal
from collections.abc import Iterable

from grovelab.checks import Mistake
from grovelab.course.reference import Reference
from grovelab.grading.suite import Attempt, Suite
from grovelab.sandbox.messages import Program, Step

# Not all of the failing cases: the same mistake in other code may break a tie another way.
_ENOUGH_AGREEMENT = 2 / 3


def module_step(source: str, binds: Iterable[str] = ()) -> Step:
    return Step(marshal.dumps(compile(source, "<reference>", "exec")), list(binds))


class Catalogue:
    def __init__(self, mistakes: list[Mistake], reference: Reference, suite: Suite) -> None:
        self._mistakes, self._reference, self._suite = mistakes, reference, suite
        self._attempts: dict[str, list[tuple[str, Attempt]]] = {}

    def forget(self) -> None:
        self._attempts.clear()

    def recognise(self, task: str, attempt: Attempt) -> str | None:
        """The hint for a failed attempt. No student's worker may be running."""
        failed = {i for i, trial in enumerate(attempt.trials) if trial.failed}
        best, best_fit = None, (0.0, 0)
        for hint, mistaken in self._mistaken_attempts(task):
            theirs = {i for i, trial in enumerate(mistaken.trials) if trial.failed}
            pairs = {i: (attempt.trials[i], mistaken.trials[i]) for i in failed & theirs}
            same = {i for i, (one, other) in pairs.items() if one.went_wrong_like(other)}
            # The same complaint will do, since results may differ in what a tie leaves free.
            alike = sum(i in same or "" != a.why == b.why for i, (a, b) in pairs.items())
            agreement = alike / max(len(failed | theirs), 1)
            # An answer that is right in general may hold this mistake among others. One case
            # alone can match by chance.
            one_of_several = 1 < alike == len(theirs) and attempt.passed_a_general_check
            fit = agreement, len(same)
            if fit > best_fit and (agreement >= _ENOUGH_AGREEMENT or one_of_several):
                best, best_fit = hint, fit
        return best

    def _mistaken_attempts(self, task: str) -> list[tuple[str, Attempt]]:
        if task not in self._attempts:
            attempts = []
            for mistake in self._mistakes:
                if mistake.task == task and (
                    source := mistake.applied_to(self._reference.functions[task])
                ):
                    program = Program([module_step(self._reference.module(**{task: source}))])
                    attempts.append((mistake.hint, self._suite.run(task, program)))
            self._suite.sandbox.discard_worker()
            self._attempts[task] = attempts
        return self._attempts[task]
