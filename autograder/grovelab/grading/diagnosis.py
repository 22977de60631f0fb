"""For a task that failed: whether it is a real attempt, which call to show, and the cause."""

from typing import NamedTuple

from grovekit.causes import numbers, probes
from grovekit.compare import Finding
from grovelab.grading.attempts import Examination
from grovelab.grading.bench import Bench
from grovelab.grading.cases import Trial
from grovelab.grading.failures import described, withheld
from grovelab.grading.hints import Catalogue
from grovelab.grading.observations import Observer
from grovelab.grading.stand_ins import without_stand_ins
from grovelab.grading.suite import Attempt, own_time_limited
from grovelab.grading.variants import Variants
from grovelab.results import Failure
from grovelab.sandbox.messages import NOT_RUN, Returned

# A guess, such as the largest of three alphas, can be right this often.
_BY_CHANCE = 1 / 3


class Diagnosis(NamedTuple):
    works_on_unseen_calls: bool
    """False of a constant or a table, however many rounds of feedback it was built from."""
    failure: Failure | None = None
    """None if only calls that must stay unseen fail."""
    finding: Finding | None = None


class Diagnostician:
    def __init__(self, variants: Variants, catalogue: Catalogue) -> None:
        self._variants, self._catalogue = variants, catalogue

    def diagnose(self, task: str, attempt: Attempt, examination: Examination) -> Diagnosis:
        suspects = [] if attempt.timed_out else self._catalogue.suspects(task, attempt)
        with own_time_limited(), examination.replay(attempt.timed_out) as replay:
            replay.load(attempt.program)
            bench = Bench(task, replay, self._variants)
            unseen = bench.face(self._variants.unseen(task))
            works = attempt.passed_a_general_check or _works(unseen, is_known=bool(suspects))
            start = _call_to_shrink(attempt, works)
            if start is None:
                return Diagnosis(works)
            unrepeatable = None if attempt.timed_out else probes.unrepeatable(bench.probe(start))
            shown = start if unrepeatable else bench.shrunk(start)
            graded = [trial for trial in attempt.trials if trial.payload != NOT_RUN]
            observed = (
                unrepeatable or Observer(bench, shown, graded + unseen + bench.trail).finding()
            )
        failure = self._failure(shown, attempt, examination, times=2 if unrepeatable else 1)
        with own_time_limited():
            mistake = self._catalogue.confirmed(suspects, shown, unseen + bench.trail)
        if mistake:
            return Diagnosis(works, failure, Finding(mistake.id, mistake.hint))
        return Diagnosis(works, failure, observed)

    def _failure(
        self, shown: Trial, attempt: Attempt, examination: Examination, times: int
    ) -> Failure:
        """A worker with stand-ins holds reference code, so its text and values never come out.

        What happened there is told only if the student's own code does just the same.
        """
        if not attempt.program.begin.stand_ins:
            return described(shown, examination.submission, times)
        with examination.replay(is_hurried=True) as replay:
            replay.load(without_stand_ins(attempt.program))
            own = replay.call(shown.case.task, [shown.case.request])
        if own == [shown.payload]:
            return described(shown, examination.submission, times)
        return withheld(shown)


def _works(unseen: list[Trial], is_known: bool) -> bool:
    """Whether it is right more often than by chance, or else wrong in one regular way."""
    returned = [trial for trial in unseen if isinstance(trial.reply, Returned)]
    right = [trial.payload for trial in returned if trial.mismatch is None]
    if len(right) > _BY_CHANCE * len(unseen) and len(set(right)) > 1:
        return True
    # An array that is filled with a constant varies in its length alone.
    results = {trial.payload for trial in returned}
    varies = len(results) > len({len(result) for result in results})
    wrong = [trial.outcome for trial in unseen if trial.failed]
    return varies and bool(is_known or (wrong and numbers.wrong_in_one_way(wrong)))


def _call_to_shrink(attempt: Attempt, works: bool) -> Trial | None:
    """A general call if one fails, since that shows the fault that costs most.

    A table never learns a general check's largest call, and so can never pass that check.
    """
    candidates = []
    for check, trials in attempt.trials_of.items():
        ordered = sorted(trials, key=lambda trial: len(trial.case.request))
        if check.general and check.made_of and not works and len(ordered) > 1:
            ordered.pop()
        candidates += [
            ((not check.general, len(trial.case.request)), trial)
            for trial in ordered
            if trial.failed and trial.payload != NOT_RUN
        ]
    return min(candidates, key=lambda entry: entry[0])[1] if candidates else None
