"""From a task's attempts to its points."""

import math

import msgspec

from grovelab.grading import feedback
from grovelab.grading.attempts import Attempts
from grovelab.grading.collection import Check
from grovelab.grading.diagnosis import Diagnosis
from grovelab.grading.suite import Attempt
from grovelab.results import CheckResult, TaskResult

# So that one wrong call among many still costs something that a student notices.
_MOST_FOR_A_FAILED_CHECK = 3 / 4


def best_attempt(attempts: Attempts) -> Attempt:
    return max(attempts.in_order, key=_share)


def task_result(
    attempt: Attempt, attempts: Attempts, diagnosis: Diagnosis | None, points: float
) -> TaskResult:
    """`diagnosis` is None for an attempt that is right."""
    result = TaskResult("passed", points, points, stand_ins=list(attempt.program.begin.stand_ins))
    result.checks = [_check_result(check, attempt) for check in attempt.passed]
    for reason, helped in attempts.helped.items():
        if helped is attempt:
            result.stand_in_reason = reason
    if diagnosis:
        result.status, result.failure = "failed", diagnosis.failure
        share = _share(attempt) if diagnosis.works_on_unseen_calls else 0
        # Rounded down, so that a failed task never shows full marks.
        result.score = math.floor(points * share * 100 + 1e-9) / 100
        if diagnosis.finding:
            result.mistake_id, result.mistake = diagnosis.finding
    return msgspec.structs.replace(result, feedback=feedback.on_task(result))


def not_attempted(task: str, checks: list[Check], points: float) -> TaskResult:
    failed = [CheckResult(check.name, False, check.id) for check in checks]
    return TaskResult("not_attempted", 0.0, points, feedback.on_blank_task(task), checks=failed)


def _check_result(check: Check, attempt: Attempt) -> CheckResult:
    trials = attempt.trials_of[check]
    failed = sum(trial.failed for trial in trials)
    return CheckResult(check.name, attempt.passed[check], check.id, len(trials), failed)


def _share(attempt: Attempt) -> float:
    if attempt.is_right:
        return 1.0
    earned = sum(
        check.weight * (1 if passed else _MOST_FOR_A_FAILED_CHECK * _nearly_right(check, attempt))
        for check, passed in attempt.passed.items()
    )
    return earned / sum(check.weight for check in attempt.passed)


def _nearly_right(check: Check, attempt: Attempt) -> float:
    """The share of a failed check's calls. A plain test stops at its first, and so has none."""
    trials = attempt.trials_of[check]
    return sum(trial.is_nearly_right for trial in trials) / len(trials) if check.made_of else 0
