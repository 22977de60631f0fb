"""Tells a real attempt from a constant or a table, by calls that feedback never shows."""

from grovekit.causes.numbers import wrong_in_one_way
from grovelab.grading.bench import Bench
from grovelab.grading.cases import Trial
from grovelab.grading.suite import Attempt
from grovelab.sandbox.messages import Returned

_ENOUGH_ANSWERS = 3
_MOST = 2 / 3


def works_on(unseen: list[Trial], bench: Bench, is_known_mistake: bool) -> bool:
    """docs/submissions.md lists the ways to show it."""
    returned = [trial for trial in unseen if isinstance(trial.reply, Returned)]
    right = [trial for trial in returned if trial.mismatch is None]
    is_a_choice = all(map(_is_a_choice, unseen))  # a guess is then often right, and is regular
    is_often_right = len(right) > len(unseen) / 2
    if is_often_right if is_a_choice else _are_several(right):
        return True
    # An array that is filled with a constant varies in its length alone.
    results = {trial.payload for trial in returned}
    if len(results) == len({len(result) for result in results}):
        return False
    wrong = [trial.comparison for trial in unseen if trial.failed]
    if not is_a_choice and (is_known_mistake or (wrong and wrong_in_one_way(wrong))):
        return True
    near = bench.near_the_public_examples()
    right = [trial for trial in near if not trial.failed]
    return len(right) > _MOST * len(near) and _are_several(right)


def must_stay_unseen(shown: Trial, attempt: Attempt) -> bool:
    """A table that never learns a general check's largest call can never pass that check."""
    general = [trials for check, trials in attempt.trials_of.items() if check.general]
    largest = [
        sorted(trials, key=lambda trial: trial.size)[-1] for trials in general if len(trials) > 1
    ]
    return any(trial.case.text == shown.case.text for trial in largest)


def _are_several(right: list[Trial]) -> bool:
    return len({trial.payload for trial in right}) >= _ENOUGH_ANSWERS


def _is_a_choice(trial: Trial) -> bool:
    """Whether the answer is one of a few given numbers, such as the best of some alphas."""
    lists = [value for value in trial.case.arguments.values() if isinstance(value, list)]
    options = [item for items in lists for item in items if isinstance(item, float)]
    return isinstance(trial.case.expected, float) and trial.case.expected in options
