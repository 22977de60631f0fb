"""For a task that failed: whether it is a real attempt, which call to show, and the cause."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from grovekit.causes import probes
from grovekit.compare import Finding
from grovelab.grading.attempts import Examination
from grovelab.grading.bench import Bench
from grovelab.grading.cases import Trial
from grovelab.grading.failures import described, withheld
from grovelab.grading.hints import Catalogue
from grovelab.grading.observations import Observer
from grovelab.grading.stand_ins import without_stand_ins
from grovelab.grading.suite import Attempt, own_time_limited
from grovelab.grading.unseen import must_stay_unseen, works_on
from grovelab.grading.variants import Variants
from grovelab.results import Failure
from grovelab.sandbox.messages import NOT_RUN, Stopped

_EDITS, _EDITS_BESIDE_A_HINT = 200, 40
_REMEMBERS = Finding(
    "remembers",
    "this call is right when it comes first, and wrong after other calls: "
    "your code keeps something between calls",
)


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
        with self._bench(task, attempt, examination) as bench:
            unseen = bench.face(self._variants.unseen(task))
            works = attempt.passed_a_general_check or works_on(unseen, bench, bool(suspects))
            start = _call_to_shrink(attempt)
            unrepeatable = None if attempt.timed_out else probes.unrepeatable(bench.probe(start))
            if unrepeatable:  # the first call may have been right only because it was the first
                again = bench.face([attempt.trials[0].case])
                shown = next((trial for trial in again if trial.failed), start)
            else:
                shown = bench.shrunk(start)
        if not works and must_stay_unseen(shown, attempt):
            return Diagnosis(works, finding=unrepeatable)
        failure = _failure(shown, attempt, examination, times=2 if unrepeatable else 1)
        trail = bench.trail
        with own_time_limited():
            mistake = self._catalogue.confirmed(suspects, shown, unseen + trail)
        seen = [trial for trial in attempt.trials if trial.payload != NOT_RUN] + unseen
        definitions = examination.submission.programs.own_definitions(task, attempt.program)
        if mistake:
            # Its hint leaves the student something to work out, so the edit is not given away.
            if not failure.lines:
                with self._bench(task, attempt, examination) as bench:
                    mended = bench.mended(definitions, shown, seen + trail, _EDITS_BESIDE_A_HINT)
                failure.lines = [mended.line] if mended else []
            return Diagnosis(works, failure, Finding(mistake.id, mistake.hint))
        # What a plain pytest test objects to cannot be judged again, so nothing can be observed.
        if unrepeatable or not shown.case.judge(shown.payload).failed:
            return Diagnosis(works, failure, unrepeatable)

        with self._bench(task, attempt, examination) as bench:
            # The limits are on all of a task's calls, so one that was stopped may pass alone.
            again = [] if isinstance(shown.reply, Stopped) else bench.face([shown.case])
            if again and not again[0].failed:
                return Diagnosis(works, failure, _REMEMBERS)
            observer = Observer(bench, shown, seen, trail)
            exact, what, when = observer.exact(), observer.what(), observer.when()
            edits = 0 if attempt.timed_out else _EDITS
            mended = bench.mended(definitions, shown, seen + trail, edits)
        if not mended:
            return Diagnosis(works, failure, _joined(exact or what, when))
        failure.place, failure.advice = failure.place or mended.place, mended.advice
        failure.lines.append(mended.line)
        # No table is one small edit away from being right on the unseen calls.
        return Diagnosis(works or bool(unseen), failure, exact or mended.finding)

    @contextlib.contextmanager
    def _bench(self, task: str, attempt: Attempt, examination: Examination) -> Iterator[Bench]:
        with own_time_limited(), examination.replay(attempt.timed_out) as replay:
            replay.load(attempt.program)
            yield Bench(task, replay, self._variants)


def _failure(shown: Trial, attempt: Attempt, examination: Examination, times: int) -> Failure:
    """A worker with stand-ins holds reference code, so its text and values never come out.

    What happened there is told only if the student's own code does just the same.
    """
    if attempt.program.begin.stand_ins:
        with examination.replay(is_hurried=True) as replay:
            replay.load(without_stand_ins(attempt.program))
            if replay.call(shown.case.task, [shown.case.request]) != [shown.payload]:
                return withheld(shown)
    return described(shown, examination.submission, times)


def _joined(what: Finding | None, when: Finding | None) -> Finding | None:
    if what and when:
        return Finding(f"{what.id}+{when.id}", f"{what.text}; this was seen only when {when.text}")
    return what or (when and Finding(when.id, f"it was seen to go wrong only when {when.text}"))


def _call_to_shrink(attempt: Attempt) -> Trial:
    """A general call if one fails, since that shows the fault that costs most."""
    failed = [
        (not check.general, len(trial.case.text) if trial.is_small else trial.size, trial)
        for check, trials in attempt.trials_of.items()
        for trial in trials
        if trial.failed and trial.payload != NOT_RUN
    ]
    return min(failed, key=lambda entry: entry[:2])[2]
