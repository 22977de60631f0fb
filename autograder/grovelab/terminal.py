"""A result as text, for `grovelab score` and `pytest autograder`."""

import textwrap

from grovelab.results import Result


def points_table(result: Result) -> str:
    if result.score is None:
        lines = [f"{result.path}: {result.status.replace('_', ' ')}, no mark"]
    else:
        lines = [f"{result.path}: {result.score:g} / {result.max_score:g}"]
    width = max(map(len, result.tasks), default=0)
    for name, task in result.tasks.items():
        status = task.status.replace("_", " ")
        if task.stand_ins:
            status += f", with the reference for {', '.join(task.stand_ins)}"
        lines.append(f"  {name:<{width}}  {task.score:>5g} / {task.max_score:<3g} {status}")
    for remark in result.remarks:
        lines.append(f"  {'Note' if remark.for_student else 'Look'}: {remark.text}")
    if result.error:
        lines.append(textwrap.indent(result.error, "  "))
    if not result.confined:
        lines.append("  Note: the code ran unconfined.")
    return "\n".join(lines)


def with_feedback(result: Result) -> str:
    failed = {name: task for name, task in result.tasks.items() if task.status == "failed"}
    sections = [f"{name}\n{textwrap.indent(task.feedback, '  ')}" for name, task in failed.items()]
    return "\n\n".join([points_table(result), *sections])
