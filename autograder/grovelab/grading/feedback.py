"""What a student reads about a task. It never holds grader or reference code."""

from grovekit.literal import brief
from grovelab.grading.cases import Trial
from grovelab.grading.suite import Attempt
from grovelab.sandbox.messages import Raised, Returned
from grovelab.sandbox.worker import NOT_RUN
from grovelab.submission.submission import Submission
from grovelab.text import one_line

_LONGEST_CALL = 6000
_ADVICE = {
    "NotImplementedError": "a `raise NotImplementedError()` is still in the way; delete it",
    "RecursionError": "the recursion never ends: when should the function stop calling itself?",
    "EOFError": "graded code cannot ask for input",
}


def stand_in_note(stand_ins: list[str], passed: bool, was_slow: bool) -> str:
    why = "since with your own it ran out of time" if was_slow else "so that one mistake costs once"
    note = f"Graded with the reference standing in for {', '.join(stand_ins)}, {why}."
    return note if passed or was_slow else f"{note} Fix that first, then try the call below."


def explain(
    attempt: Attempt, own: Attempt | None, hint: str | None, submission: Submission
) -> list[str]:
    """Why `attempt` failed. Only `own`, the run without stand-ins, may be quoted.

    A run with stand-ins holds reference code, so its text and values never come out.
    """
    failed = [check.name for check, passed in attempt.passed.items() if not passed]
    lines = [f"Passed {len(attempt.passed) - len(failed)} of {len(attempt.passed)} checks."]
    lines += [f"  failed:   {name}" for name in failed]
    if hint:
        lines.append(f"Likely cause: {hint}")
    index, trial = min(
        ((i, t) for i, t in enumerate(attempt.trials) if t.failed and t.payload != NOT_RUN),
        key=lambda found: (len(found[1].case.request), found[0]),
    )
    lines += [
        "The smallest call that fails:",
        f"  call:     {one_line(trial.case.text, _LONGEST_CALL)}",
        f"  expected: {brief(trial.case.expected)}",
    ]
    twin = own.trials[index] if own and index < len(own.trials) else None
    if twin and twin.failed and twin.payload == trial.payload:
        return lines + _what_happened(twin, submission)
    if isinstance(trial.reply, Returned):
        return [*lines, "  got:      something else"]
    what = "ran past the time limit" if attempt.timed_out else "raised an exception or was stopped"
    return [*lines, f"  why:      the call {what}"]


def _what_happened(trial: Trial, submission: Submission) -> list[str]:
    reply = trial.reply
    if isinstance(reply, Returned):
        got, expected = brief(reply.value), brief(trial.case.expected)
        is_news = trial.why and trial.why != f"the result is {got}, but should be {expected}"
        why = [f"  why:      {one_line(trial.why or '', 600)}"] if is_news else []
        return [f"  got:      {one_line(got, 500)}", *why]
    if not isinstance(reply, Raised):
        return [f"  why:      the call {one_line(reply.reason)}"]
    lines = [f"  raised:   {one_line(f'{reply.kind}: {reply.message}', 500)}"]
    if cell := submission.cell(reply.file):
        inside = f", in {reply.function}" if reply.function.isidentifier() else ""
        code = "".join(cell.source.split("\n")[max(reply.line - 1, 0) :][:1]).strip()
        lines.append(
            f"  at:       {one_line(f'{cell.place}, line {reply.line}{inside}: {code}', 400)}"
        )
    if reply.kind in _ADVICE:
        lines.append(f"  why:      {_ADVICE[reply.kind]}")
    return lines
