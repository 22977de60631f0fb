"""Experiments on one wrong function: more calls, and the search for a small one that fails."""

import itertools
from collections.abc import Iterator
from typing import Any

from grovekit.causes.probes import Probe
from grovelab.grading.cases import Case, Trial
from grovelab.grading.mending import Mend, mend
from grovelab.grading.variants import Arguments, Variants, call_like
from grovelab.sandbox import messages
from grovelab.sandbox.messages import NOT_RUN, Stopped
from grovelab.sandbox.replay import Replay
from grovelab.submission.programs import Definition

# Steps are counted, not timed, so that the same answer always gets the same feedback.
_MOST_STEPS = 150
_LARGEST_SHRUNK_BYTES = 50_000


class Bench:
    """`replay` has the function's program loaded."""

    def __init__(self, task: str, replay: Replay, variants: Variants) -> None:
        self._task, self._replay, self._variants = task, replay, variants
        self.variations, self.defaults = variants.variations, variants.defaults(task)
        self.trail: list[Trial] = []
        """The calls that were tried on the way to a smaller one."""

    def face(self, cases: list[Case]) -> list[Trial]:
        replies = self._replay.call(self._task, [case.request for case in cases])
        pairs = zip(cases, replies, strict=True)
        return [case.judge(reply) for case, reply in pairs if reply != NOT_RUN]

    def probe(self, trial: Trial) -> Probe:
        def run(arguments: Arguments) -> bytes:
            call = call_like(trial.case, arguments)
            return self._replay.call(self._task, [messages.encode_call(call.args, call.kwargs)])[0]

        return Probe(trial.case.arguments, trial.failed, run)

    def in_full(self, case: Case) -> Arguments:
        """Its arguments, with the defaults that it leaves out."""
        return case.arguments | {k: v for k, v in self.defaults.items() if k not in case.arguments}

    def case(self, model: Case, arguments: Arguments, *stated: str) -> Case | None:
        """A default that `model` leaves out stays out, unless it is among the `stated`."""

        def is_left_out(name: str, value: Any) -> bool:
            is_default = name in self.defaults and value is self.defaults[name]
            return is_default and name not in model.arguments and name not in stated

        given = {name: value for name, value in arguments.items() if not is_left_out(name, value)}
        return self._variants.like(model, given)

    def passes(self, model: Case, arguments: Arguments, *stated: str) -> bool:
        case = self.case(model, arguments, *stated)
        return case is not None and case.accepts(self._replay.call(self._task, [case.request])[0])

    def near_the_public_examples(self) -> list[Trial]:
        """The calls that are one step smaller than them. Empty unless it passes the examples."""
        public = self.face(self._variants.public(self._task))
        if any(trial.failed for trial in public):
            return []
        near = [
            self.case(trial.case, step)
            for trial in public
            for _, step in self._steps(trial.case, 0)
        ]
        return self.face([case for case in near if case])

    def mended(
        self, definitions: list[Definition], shown: Trial, seen: list[Trial], most: int
    ) -> Mend | None:
        """The last use of a bench, since it leaves the function changed."""
        others = sorted((t for t in seen if t.is_small), key=lambda trial: not trial.failed)
        return mend(definitions, [shown, *others], self._replay, most)

    def shrunk(self, failed: Trial) -> Trial:
        """A call that fails in the same way, and that no single step makes smaller."""
        # Each try would run into the limit again, or take too long.
        if isinstance(failed.reply, Stopped) or failed.size > _LARGEST_SHRUNK_BYTES:
            return failed
        # A call may have a rule of its own, such as a lecture's figure, that no other call has.
        plain = self.case(failed.case, self.in_full(failed.case))
        smallest = plain.judge(failed.payload) if plain else None
        if smallest is None or smallest.symptom != failed.symptom:
            return failed
        start, position, tried = smallest, 0, {smallest.case.request}
        while len(self.trail) < _MOST_STEPS:
            for index, step in self._steps(smallest.case, position):
                case = self.case(smallest.case, step)
                if case is None or case.request in tried:
                    continue
                tried.add(case.request)
                self.trail += (trials := self.face([case]))
                if trials and trials[0].symptom == failed.symptom:
                    smallest, position = trials[0], index
                    break
            else:
                break
        return failed if smallest is start else smallest

    def _steps(self, case: Case, position: int) -> Iterator[tuple[int, Arguments]]:
        """From the last that worked, and then the bolder ones again. A large call has too many."""

        def between(first: int, last: int) -> Iterator[tuple[int, Arguments]]:
            steps = self.variations.smaller(self._task, self.in_full(case))
            return itertools.islice(enumerate(steps), first, last)

        steps = itertools.chain(between(position, position + _MOST_STEPS), between(0, position))
        return itertools.islice(steps, _MOST_STEPS - len(self.trail))
