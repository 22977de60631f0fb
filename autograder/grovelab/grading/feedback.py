"""A task's result as the sentences that a student reads. They hold no grader or reference code."""

from grovelab import limits
from grovelab.results import Cause, Failure, StandInReason, TaskResult

_WHY = {
    Cause.CHANGED_ARGUMENT: "the result is right, but it changed `{argument}`; work on a copy",
    Cause.OTHER_LIBRARY: "graded code may use NumPy and the standard library only",
    Cause.STUB_LEFT_IN: "a `raise NotImplementedError()` is still in the way; delete it",
    Cause.ENDLESS_RECURSION: (
        "the recursion never ends: when should the function stop calling itself?"
    ),
    Cause.ASKED_FOR_INPUT: "graded code cannot ask for input",
    Cause.OUT_OF_TIME: (
        f"the call ran past the limit of {limits.CPU_SECONDS:g} s of processor time "
        "(an endless loop, or too slow a method?)"
    ),
    Cause.ASLEEP: (
        f"the call waited past the limit of {limits.SLEEP_SECONDS:g} s (a sleep, or an input?)"
    ),
    Cause.OUT_OF_MEMORY: (
        f"the call needed more memory than the limit of {limits.MEMORY_BYTES // limits.MB} MB"
    ),
    Cause.TOO_MANY_THREADS: f"the call started more threads than the limit of {limits.THREADS}",
    Cause.TOO_MANY_FILES: (
        f"the call wrote more than the limit of {limits.SCRATCH_BYTES // limits.MB} MB "
        f"in {limits.SCRATCH_FILES} files of scratch space"
    ),
    Cause.RESULT_TOO_LARGE: (
        f"the results are larger than the limit of {limits.RESULT_BYTES // limits.MB} MB"
    ),
    Cause.RESULT_TOO_MANY_PARTS: (
        f"the result has more parts than the limit of {limits.RESULT_ITEMS:,}"
    ),
    Cause.RESULT_TOO_DEEP: f"the result is nested deeper than the limit of {limits.RESULT_DEPTH}",
    Cause.RESULT_HAS_CYCLE: "the result contains a cycle: a part of it is its own descendant",
    Cause.GARBLED_REPLY: "the call sent back something that is not a result",
    Cause.SEGMENTATION_FAULT: "the call crashed Python with a segmentation fault",
    Cause.PROCESS_ENDED: "the call ended the Python process (os._exit, or a crash)",
    Cause.WITHHELD: "the call raised an exception or was stopped",
}
_STAND_IN_REASONS: dict[StandInReason, str] = {
    "wrong": "so that one mistake costs once",
    "slow": "since with your own it ran out of time",
    "redefined": "since your code defines it more than once",
    "inexact": "since a small fault of your own there, which its checks let pass, shows here",
}


def on_task(task: TaskResult) -> str:
    """All of it, as plain text. The feedback page lays out the same sentences."""
    lines = [on_stand_ins(task)]
    if task.status == "failed":
        lines += _on_checks(task)
        if task.mistake:
            lines.append(f"Likely cause: {task.mistake}")
        if task.failure:
            lines += ["A small call that fails:", *_on_failure(task.failure)]
    return "\n".join(filter(None, lines))


def on_blank_task(name: str) -> str:
    return f"Not attempted: {name} is missing, or is still the stub."


def on_stand_ins(task: TaskResult) -> str:
    if not task.stand_in_reason:
        return ""
    names, reason = ", ".join(task.stand_ins), _STAND_IN_REASONS[task.stand_in_reason]
    text = f"Graded with the reference standing in for {names}, {reason}."
    if task.failure and task.stand_in_reason == "wrong" and not task.failure.got:
        text += " Fix that first, then try the call below."
    return text


def on_no_points(task: TaskResult) -> str:
    if task.score == 0 < task.max_score and any(c.failed_calls < c.calls for c in task.checks):
        return "It earns points only once it also works on data that feedback never shows."
    return ""


def in_brief(task: TaskResult) -> str:
    """Why a task failed, as well as is known."""
    failed = sum(not check.passed for check in task.checks)
    seen = task.failure and (task.failure.exception or why(task.failure))
    return task.mistake or seen or f"it failed {failed} of {len(task.checks)} checks"


def got(failure: Failure) -> str:
    return failure.got or ("something else" if failure.cause is Cause.WRONG_RESULT else "")


def why(failure: Failure) -> str:
    return failure.difference or _WHY.get(failure.cause, "").format(argument=failure.argument)


def _on_checks(task: TaskResult) -> list[str]:
    failed = [check for check in task.checks if not check.passed]
    lines = [f"Passed {len(task.checks) - len(failed)} of {len(task.checks)} checks."]
    lines += [f"  failed:   {c.name} ({c.failed_calls} of {c.calls} calls)" for c in failed]
    return [*lines, on_no_points(task)]


def _on_failure(failure: Failure) -> list[str]:
    rows = {
        "call": failure.call,
        "expected": failure.expected,
        "got": got(failure),
        "raised": failure.exception,
        "at": failure.place,
        "why": why(failure),
        "try": failure.advice,
    }
    lines = [f"  {label + ':':<10}{text}" for label, text in rows.items() if text]
    return lines + [f"    {line}" for line in failure.trees.splitlines()]
