"""Looks for one small edit to the student's own code after which every call comes out right."""

import ast
import itertools
from typing import NamedTuple

import msgspec

from grovekit.compare import Finding
from grovelab.grading.cases import Trial
from grovelab.results import Line
from grovelab.sandbox.replay import Replay
from grovelab.submission.edits import Edit, Kind, applied, edits
from grovelab.submission.parsing import PARSE_ERRORS
from grovelab.submission.programs import Definition
from grovelab.submission.statements import code_of
from grovelab.text import one_line

_LONGEST_DEFINITION = 6000

_FAULTS = {
    Kind.BOUNDARY: "a comparison goes the wrong way when its two sides are equal",
    Kind.NEEDLESS_CONDITION: "a condition makes a special case where there is none",
    Kind.FALSY: "a test for None also catches 0, or something empty",
    Kind.NEEDLESS_STEP: "a value is needlessly rounded, limited, cut or replaced",
    Kind.TOLERANCE: "a tolerance or a small constant is large enough to change the result",
    Kind.FUNCTION: "one name is used in place of a related one",
    Kind.FLOW: "a loop is left too soon, or too late",
    Kind.ARGUMENT_LEFT_OUT: "a parameter is not passed on to a call that needs it",
    Kind.VARIABLE: "one variable is used in place of another",
    Kind.NEEDLESS_TERM: "an expression has a term or a factor too many",
    Kind.OPERATOR: "one operator is wrong",
    Kind.CONSTANT: "one number in the code is wrong",
    Kind.OFF_BY_ONE: "a count is off by one",
}


class Mend(NamedTuple):
    finding: Finding
    line: Line
    place: str
    advice: str


def mend(
    definitions: list[Definition], trials: list[Trial], replay: Replay, most: int
) -> Mend | None:
    """Tries `most` edits at most, in a `replay` that has their program loaded.

    `trials` are tried in turn, so failures go first.
    """
    short = [d for d in definitions if len(d.statement.source) <= _LONGEST_DEFINITION]
    candidates = [(edit, definition) for definition in short for edit in edits(definition.node)]
    candidates.sort(key=lambda candidate: list(Kind).index(candidate[0].kind))
    for edit, definition in itertools.islice(candidates, most):
        try:
            with applied(edit, definition.node):
                code = code_of(definition.node, definition.statement.cell)
        except PARSE_ERRORS:  # such as a `continue` outside any loop
            continue
        replay.amend(msgspec.structs.replace(definition.execute, code=code))
        if all(_is_right_now(trial, replay) for trial in trials):
            cell, line = definition.statement.cell, edit.old.lineno
            place = one_line(f"{cell.place}, line {line}: {cell.line(line).strip()}", 400)
            finding = Finding(f"edit:{edit.kind}", _FAULTS[edit.kind])
            return Mend(finding, Line(cell.place, line), place, _advice(edit))
        replay.amend(definition.execute)
    return None


def _is_right_now(trial: Trial, replay: Replay) -> bool:
    (reply,) = replay.call(trial.case.task, [trial.case.request])
    return not (trial if reply == trial.payload else trial.case.judge(reply)).failed


def _advice(edit: Edit) -> str:
    old, new = (one_line(ast.unparse(node).split("\n")[0], 120) for node in (edit.old, edit.new))
    is_removal = new in ("pass", "if False:")
    change = f"without `{old}`" if is_removal else f"with `{new}` in place of `{old}`"
    return f"{change} in line {edit.old.lineno}, every call that was tried comes out right"
