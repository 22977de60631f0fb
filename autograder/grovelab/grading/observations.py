"""What can be said of a wrong function from its calls alone. None of it can be false of them."""

from collections.abc import Callable

from grovekit.causes import probes, results
from grovekit.compare import Finding
from grovelab.grading.bench import Bench
from grovelab.grading.cases import Trial
from grovelab.grading.variants import Arguments
from grovelab.sandbox.messages import Raised, Returned, Stopped

_MOST_RETRIED = 4
_LARGEST_RETRIED_BYTES = 4000


class Observer:
    """`shown` is the failed call that the student will see, and `seen` are all the others."""

    def __init__(self, bench: Bench, shown: Trial, seen: list[Trial]) -> None:
        self._bench, self._shown = bench, shown
        self._trials = [shown, *(trial for trial in seen if trial is not shown)]
        self._failed = [trial for trial in self._trials if trial.failed]

    def finding(self) -> Finding | None:
        if exact := self._misreading() or self._ignored_parameter():
            return exact
        what, when = self._what(), self._wrong_default() or self._circumstance()
        if what and when:
            return Finding(
                f"{what.id}+{when.id}", f"{what.text}; this was seen only when {when.text}"
            )
        return what or (when and Finding(when.id, f"it was seen to go wrong only when {when.text}"))

    def _what(self) -> Finding | None:
        match self._shown.reply:
            case Stopped(cause):
                return Finding(cause, "it runs into a limit, or never ends")
            case Raised():
                return Finding("raises", "it raises an exception")
        if self._shown.mismatch is None:
            return Finding("changes_argument", "its result is right, but it changes an argument")
        return results.what_is_wrong([trial.outcome for trial in self._failed if trial.mismatch])

    def _misreading(self) -> Finding | None:
        """It must explain the calls that passed too, or one wrong call could fit it by chance."""
        bench = self._bench
        trials = [self._shown, *filter(_is_small, self._trials[1:])]

        def is_right_for(change: Callable[[Arguments], Arguments], trial: Trial) -> bool:
            case = bench.case(trial.case, change(bench.in_full(trial.case)))
            return not case.judge(trial.payload).failed if case else not trial.failed

        if not isinstance(self._shown.reply, Returned):
            return None
        for finding, change in bench.variations.misreadings(bench.in_full(self._shown.case)):
            if all(is_right_for(change, trial) for trial in trials):
                return finding
        return None

    def _ignored_parameter(self) -> Finding | None:
        trials = [trial for trial in self._trials if _is_small(trial)]
        if not (trials and self._shown.mismatch):
            return None
        return probes.ignored_parameter([self._bench.probe(trial) for trial in trials])

    def _wrong_default(self) -> Finding | None:
        bench = self._bench
        for name in bench.defaults:
            if all(name not in trial.case.arguments for trial in self._failed) and all(
                _passed(bench.trial(trial.case, bench.in_full(trial.case), name))
                for trial in self._failed[:_MOST_RETRIED]
            ):
                return Finding(f"default:{name}", f"`{name}` is left to its default: check yours")
        return None

    def _circumstance(self) -> Finding | None:
        def special(trial: Trial) -> dict[Finding, Arguments | None]:
            return dict(self._bench.variations.circumstances(self._bench.in_full(trial.case)))

        shared, each = list(special(self._shown)), []
        for trial in self._failed:
            each.append(special(trial))
            if not (shared := [finding for finding in shared if finding in each[-1]]):
                return None
        for finding in shared:
            retries = [(trial, has[finding]) for trial, has in zip(self._failed, each, strict=True)]
            if all(
                without is None or _passed(self._bench.trial(trial.case, without))
                for trial, without in retries[:_MOST_RETRIED]
            ):
                return finding
        return None


def _is_small(trial: Trial) -> bool:
    return len(trial.case.request) <= _LARGEST_RETRIED_BYTES


def _passed(trial: Trial | None) -> bool:
    return trial is not None and not trial.failed
