"""Finds the catalogued mistake that a student's wrong results match."""

from collections.abc import Collection

from grovelab.checks import Mistake
from grovelab.course.reference import Reference
from grovelab.errors import CannotGrade
from grovelab.grading.cases import Trial
from grovelab.grading.stand_ins import compiled
from grovelab.grading.suite import Attempt, Suite
from grovelab.sandbox.messages import Execute
from grovelab.sandbox.replay import Program, Replay, Step
from grovelab.sandbox.workers import Sandbox

# Not all of the failing cases: the same mistake in other code may break a tie another way.
_ENOUGH_AGREEMENT = 2 / 3
_MOST_SUSPECTS = 4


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
        whole = Step(Execute(compiled(reference.module())))
        self._programs = {m: Program([whole, Step(Execute(code))]) for m, code in mistakes.items()}
        self._suite, self._sandbox = suite, sandbox
        self._trials: dict[str, dict[Mistake, list[Trial]]] = {}

    def suspects(self, task: str, attempt: Attempt) -> list[Mistake]:
        """The mistakes that fail the checks as this attempt does, the most alike first."""
        fits = {}
        for mistake, theirs in self._mistaken_trials(task).items():
            pairs = [
                (one, other)
                for one, other in zip(attempt.trials, theirs, strict=False)
                if one.case.request == other.case.request
            ]
            alike, failed = _agreement(pairs)
            # An answer that is right in general may hold this mistake among others. One case
            # alone can match by chance.
            is_all_there = 1 < alike == sum(other.failed for _, other in pairs)
            if alike >= _ENOUGH_AGREEMENT * failed or (
                is_all_there and attempt.passed_a_general_check
            ):
                same = sum(one.failed and one.gave_the_same_as(other) for one, other in pairs)
                fits[mistake] = alike / failed, same
        return sorted(fits, key=fits.__getitem__, reverse=True)[:_MOST_SUSPECTS]

    def confirmed(
        self, suspects: list[Mistake], shown: Trial, others: list[Trial]
    ) -> Mistake | None:
        """The suspect that goes wrong in the same way on the call shown, and best fits `others`."""
        trials, best, best_share = [shown, *others], None, 0.0
        with Replay(self._sandbox, is_hurried=True) as replay:
            for mistake in suspects:
                replay.load(self._programs[mistake])
                replies = replay.call(mistake.task, [trial.case.request for trial in trials])
                pairs = [
                    (trial, trial if reply == trial.payload else trial.case.judge(reply))
                    for trial, reply in zip(trials, replies, strict=True)
                ]
                alike, failed = _agreement(pairs)
                if _are_alike(*pairs[0]) and alike / failed > best_share:
                    best, best_share = mistake, alike / failed
                if best_share == 1:
                    break
        return best if best_share >= _ENOUGH_AGREEMENT else None

    def _mistaken_trials(self, task: str) -> dict[Mistake, list[Trial]]:
        if task not in self._trials:
            with Replay(self._sandbox) as replay:
                self._trials[task] = {
                    mistake: self._suite.run(task, program, replay).trials
                    for mistake, program in self._programs.items()
                    if mistake.task == task
                }
        return self._trials[task]


def _agreement(pairs: list[tuple[Trial, Trial]]) -> tuple[int, int]:
    """On how many cases two programs fail alike, and on how many either fails (1 at least)."""
    failed = [(one, other) for one, other in pairs if one.failed or other.failed]
    return sum(_are_alike(*pair) for pair in failed), max(len(failed), 1)


def _are_alike(one: Trial, other: Trial) -> bool:
    both_failed = one.failed and other.failed
    return both_failed and (one.gave_the_same_as(other) or one.broke_the_same_rule_as(other))
