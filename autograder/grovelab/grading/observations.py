"""What can be said of a wrong function from its calls alone."""

import builtins
from collections.abc import Callable
from functools import cache

from grovekit.causes import probes, results
from grovekit.compare import Finding
from grovelab.grading.bench import Bench
from grovelab.grading.cases import Trial
from grovelab.grading.variants import Arguments
from grovelab.sandbox.messages import Raised, Stopped

_MOST_RETRIED = 4
# Of the circumstances that cannot be taken away, the one whose calls most often fail is named,
# if this share of them do.
_TELLING_SHARE = 0.4


class Observer:
    """`shown` is the failed call that the student will see, and `trail` the way to it."""

    def __init__(self, bench: Bench, shown: Trial, seen: list[Trial], trail: list[Trial]) -> None:
        self._bench, self._shown = bench, shown
        self._trials = [shown, *(trial for trial in seen + trail if trial is not shown)]
        self._failed = [trial for trial in self._trials if trial.failed]
        self._wrong = [trial.comparison for trial in self._failed if trial.mismatch]
        # The calls on the trail resemble each other, which would make chance look like a pattern.
        self._wrong_apart = [t.comparison for t in seen if t.mismatch and t is not shown]

    def exact(self) -> Finding | None:
        """What accounts in full for every wrong result."""
        if not self._shown.mismatch:
            return None
        return self._misreading() or self._ignored_parameter() or results.exact(self._wrong)

    def what(self) -> Finding | None:
        """What goes wrong, in outline."""
        match self._shown.reply:
            case Stopped(cause):
                return Finding(cause, "it runs into a limit, or never ends")
            case Raised(kind):
                # Any other name is the student's own text, which a stand-in may have shaped.
                name = kind if isinstance(getattr(builtins, kind, None), type) else "an exception"
                return Finding("raises", f"it raises {name}")
        if self._shown.mismatch is None:
            return Finding("changes_argument", "its result is right, but it changes an argument")
        return results.in_outline([self._shown.comparison, *self._wrong_apart])

    def when(self) -> Finding | None:
        """What every failed call has in common. It completes "only when"."""
        return self._wrong_default() or self._circumstance()

    def _misreading(self) -> Finding | None:
        """It must explain the calls that passed too, or one wrong call could fit it by chance."""
        bench = self._bench
        trials = [self._shown, *(trial for trial in self._trials[1:] if trial.is_small)]

        def is_right_for(change: Callable[[Arguments], Arguments], trial: Trial) -> bool:
            case = bench.case(trial.case, change(bench.in_full(trial.case)))
            return case.accepts(trial.payload) if case else not trial.failed

        for finding, change in bench.variations.misreadings(bench.in_full(self._shown.case)):
            if all(is_right_for(change, trial) for trial in trials):
                return finding
        return None

    def _ignored_parameter(self) -> Finding | None:
        return probes.ignored_parameter([self._bench.probe(t) for t in self._trials if t.is_small])

    def _wrong_default(self) -> Finding | None:
        bench = self._bench
        for name in bench.defaults:
            if all(name not in trial.case.arguments for trial in self._failed) and all(
                bench.passes(trial.case, bench.in_full(trial.case), name)
                for trial in self._failed[:_MOST_RETRIED]
            ):
                return Finding(f"default:{name}", f"`{name}` is left to its default: check yours")
        return None

    def _circumstance(self) -> Finding | None:
        @cache
        def special(trial: Trial) -> dict[Finding, Arguments | None]:
            return dict(self._bench.variations.circumstances(self._bench.in_full(trial.case)))

        @cache
        def share_that_fails(finding: Finding) -> float:
            having = sum(finding in special(trial) for trial in self._trials)
            has_controls = len(self._trials) - having >= _MOST_RETRIED
            return len(self._failed) / having if has_controls else 0

        def matters(finding: Finding) -> bool:
            if special(self._shown)[finding] is None:
                return share_that_fails(finding) >= max(
                    _TELLING_SHARE, *map(share_that_fails, fixed)
                )
            return all(
                self._bench.passes(trial.case, special(trial)[finding] or {})
                for trial in self._failed[:_MOST_RETRIED]
            )

        shared = [f for f in special(self._shown) if all(f in special(t) for t in self._failed)]
        fixed = [finding for finding in shared if special(self._shown)[finding] is None]
        return next(filter(matters, shared), None)
