"""Picks the call to show for a failed task, and records what went wrong in it."""

from grovekit.literal import brief
from grovelab.grading.cases import Trial
from grovelab.grading.suite import Attempt
from grovelab.results import Cause, Failure
from grovelab.sandbox.messages import NOT_RUN, Raised, Returned, Stopped
from grovelab.submission.submission import Submission
from grovelab.text import one_line

_LONGEST_CALL = 6000
_CAUSE_OF_EXCEPTION = {
    "SyntaxError": Cause.SYNTAX_ERROR,
    "ModuleNotFoundError": Cause.OTHER_LIBRARY,
    "NotImplementedError": Cause.STUB_LEFT_IN,
    "RecursionError": Cause.ENDLESS_RECURSION,
    "EOFError": Cause.ASKED_FOR_INPUT,
}


def smallest_failure(attempt: Attempt, own: list[Attempt], submission: Submission) -> Failure:
    """A worker with stand-ins holds reference code, so its text and values never come out.

    What happened is told only if one of the student's `own` runs did just the same.
    """
    failed = [(i, t) for i, t in enumerate(attempt.trials) if t.failed and t.payload != NOT_RUN]
    index, trial = min(failed, key=lambda entry: len(entry[1].case.request))
    call, expected = one_line(trial.case.text, _LONGEST_CALL), brief(trial.case.expected)
    failure = Failure(Cause.WITHHELD, call, expected)
    twins = [run.trials[index] for run in own if index < len(run.trials)]
    if any(twin.failed and twin.payload == trial.payload for twin in twins):
        _fill_in(failure, trial, submission)
    elif isinstance(trial.reply, Returned):
        failure.cause = Cause.WRONG_RESULT
    elif attempt.timed_out:
        failure.cause = Cause.OUT_OF_TIME
    return failure


def _fill_in(failure: Failure, trial: Trial, submission: Submission) -> None:
    match trial.reply:
        case Returned(value, changed):
            failure.cause, failure.got = Cause.WRONG_RESULT, one_line(brief(value), 500)
            if trial.mismatch:
                is_obvious = trial.mismatch.is_obvious
                failure.difference = "" if is_obvious else one_line(str(trial.mismatch), 600)
            elif changed is not None:
                failure.cause = Cause.CHANGED_ARGUMENT
                failure.argument = trial.case.argument_name(changed)
        case Raised(kind, message, file, line, function):
            failure.cause = _CAUSE_OF_EXCEPTION.get(kind, Cause.EXCEPTION)
            failure.exception = one_line(f"{kind}: {message}", 500)
            if cell := submission.cell(file):
                inside = f", in {function}" if function.isidentifier() else ""
                place = f"{cell.place}, line {line}{inside}: {cell.line(line).strip()}"
                failure.place = one_line(place, 400)
        case Stopped(cause):
            failure.cause = cause
