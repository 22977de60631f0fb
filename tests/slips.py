"""Wrong answers for tests, as edits to the reference."""

from grovekit.allowed import given
from tools import samples


def slip(assignment, task, *old_then_new):
    """`{task: code}`, with each old text replaced wherever it stands after the docstring."""
    head, quotes, body = samples.answers(samples.COURSE.require(assignment))[task].rpartition('"""')
    for old, new in zip(old_then_new[::2], old_then_new[1::2], strict=True):
        assert old in body, old
        body = body.replace(old, new)
    return {task: head + quotes + body}


def pasted(call, assignment, code):
    """What a notebook with `code` shows when feedback's `call` is pasted into a cell."""
    namespace = given()
    exec(
        "\n".join((samples.answers(samples.COURSE.require(assignment)) | code).values()), namespace
    )
    *setup, last = call.split("; ")
    exec("\n".join(setup), namespace)
    return eval(last, namespace)
