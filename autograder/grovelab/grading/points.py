"""From a task's attempts to its points."""

import math
from typing import NamedTuple

import msgspec

from grovelab.checks import Mistake
from grovelab.grading import feedback
from grovelab.grading.attempts import Attempts
from grovelab.grading.collection import Check
from grovelab.grading.failures import smallest_failure
from grovelab.grading.hints import Catalogue
from grovelab.grading.suite import Attempt
from grovelab.results import CheckResult, TaskResult
from grovelab.submission.submission import Submission


class Credit(NamedTuple):
    """What one attempt earns."""

    attempt: Attempt
    share: float
    mistake: Mistake | None = None


def best_credit(task: str, attempts: Attempts, catalogue: Catalogue) -> Credit:
    # On a tie the first wins: the run with stand-ins, whose failures cannot come from an earlier
    # function, then the repaired one, whose failures cannot come from the order of the cells.
    tried = [attempts.helped, *attempts.own] if attempts.helped else attempts.own
    if right := [attempt for attempt in tried if attempt.is_right]:
        return Credit(right[0], 1.0)
    credits = [_partial_credit(task, attempt, catalogue) for attempt in tried]
    return max(credits, key=lambda credit: credit.share)


def task_result(
    credit: Credit, attempts: Attempts, points: float, submission: Submission
) -> TaskResult:
    attempt = credit.attempt
    result = TaskResult("passed", points, points)
    result.checks = [CheckResult(c.name, passed, c.id) for c, passed in attempt.passed.items()]
    if attempt is attempts.helped:
        result.stand_ins = list(attempt.program.begin.stand_ins)
        result.stand_in_reason = attempts.reason
    if not attempt.is_right:
        result.status = "failed"
        # Rounded down, so that a failed task never shows full marks.
        result.score = math.floor(points * credit.share * 100 + 1e-9) / 100
        result.failure = smallest_failure(attempt, attempts.own, submission)
        if credit.mistake:
            result.mistake, result.mistake_id = credit.mistake.hint, credit.mistake.id
    return msgspec.structs.replace(result, feedback=feedback.on_task(result))


def not_attempted(task: str, checks: list[Check], points: float) -> TaskResult:
    failed = [CheckResult(check.name, False, check.id) for check in checks]
    return TaskResult("not_attempted", 0.0, points, feedback.on_blank_task(task), checks=failed)


def _partial_credit(task: str, attempt: Attempt, catalogue: Catalogue) -> Credit:
    mistake = None if attempt.timed_out else catalogue.recognise(task, attempt)
    # Special cases alone can be passed by a constant, so they earn nothing.
    if not (mistake or attempt.passed_a_general_check):
        return Credit(attempt, 0.0)
    earned = sum(check.weight for check, passed in attempt.passed.items() if passed)
    return Credit(attempt, earned / sum(check.weight for check in attempt.passed), mistake)
