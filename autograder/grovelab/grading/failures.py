"""Records what went wrong in the call that is shown for a failed task."""

from grovekit.causes.trees import side_by_side
from grovekit.literal import brief, brief_pair, call_showing
from grovelab.grading.cases import Trial
from grovelab.results import Cause, Failure, Line
from grovelab.sandbox.messages import Raised, Returned, Stopped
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


def withheld(trial: Trial) -> Failure:
    """The call and the right answer, with nothing that the worker chose."""
    call, expected = one_line(trial.case.text, _LONGEST_CALL), brief(trial.case.expected)
    match trial.reply:
        case Returned():
            return Failure(Cause.WRONG_RESULT, call, expected)
        case Stopped(Cause.OUT_OF_TIME):
            return Failure(Cause.OUT_OF_TIME, call, expected)
    return Failure(Cause.WITHHELD, call, expected)


def described(trial: Trial, submission: Submission, times: int) -> Failure:
    """`times` is how often the call must be made for the fault to show."""
    failure, case = withheld(trial), trial.case
    failure.call = "; ".join([failure.call] * times)
    match trial.reply:
        case Returned(value) if trial.mismatch:
            failure.expected, failure.got = _in_brief(case.expected, value)
            is_obvious = trial.mismatch.is_obvious
            failure.difference = "" if is_obvious else one_line(str(trial.mismatch), 600)
            lines = side_by_side(trial.comparison).split("\n")
            failure.trees = "\n".join(one_line(line, 200) for line in lines)
        case Returned(changed=int(position), changed_to=now) if case.arguments:
            names = list(case.arguments)
            name = names[position % len(names)]  # the worker may have sent any number
            failure.cause, failure.argument = Cause.CHANGED_ARGUMENT, name
            failure.expected, failure.got = _in_brief(case.arguments[name], now)
            shows = call_showing(
                name, case.arguments[name], case.task, case.call.args, case.call.kwargs
            )
            failure.call = one_line(shows, _LONGEST_CALL)
        case Raised(kind, message, file, line, function):
            failure.cause = _CAUSE_OF_EXCEPTION.get(kind, Cause.EXCEPTION)
            failure.exception = one_line(f"{kind}: {message}", 500)
            if cell := submission.cell(file):
                inside = f", in {function}" if function.isidentifier() else ""
                place = f"{cell.place}, line {line}{inside}: {cell.line(line).strip()}"
                failure.place = one_line(place, 400)
                failure.lines = [Line(cell.place, line)]
        case Stopped(cause):
            failure.cause = cause
    return failure


def _in_brief(expected: object, got: object) -> tuple[str, str]:
    ours, theirs = brief_pair(expected, got)
    return ours, one_line(theirs, 500)
