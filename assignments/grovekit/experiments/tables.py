"""An experiment's figures, shown beside the lecture's where there are any."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, NamedTuple

import numpy as np

from grovekit import lectures
from grovekit.plots import ORANGE

Outcome = Literal["agrees", "tie", "differs", "not run"]


class Cell(NamedTuple):
    """The student's figure and the lecture's. One that is not compared has no `outcome`."""

    mine: str
    printed: str = ""
    outcome: Outcome | None = None


@dataclass
class Table:
    """`lecture` names the printed table that has these rows and columns, if there is one.

    In such a table, None stands for a figure that there was no time to compute.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    lecture: str | None = None
    note: str = ""

    def __str__(self) -> str:
        lines = [list(self.columns)]
        for row in self._cells():
            lines.append([f"{mine} ({printed})" if printed else mine for mine, printed, _ in row])
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = ["  ".join(map(str.rjust, line, widths)) for line in lines]
        return "\n".join([self.title, *body, self._footnote()]).rstrip()

    def html(self) -> str:
        def cell(mine: str, printed: str, outcome: Outcome | None) -> str:
            style = f"color:{ORANGE};font-weight:bold" if outcome == "differs" else "opacity:0.6"
            beside = f' <small style="{style}">({escape(printed)})</small>' if printed else ""
            return f"<td>{escape(mine)}{beside}</td>"

        head = "".join(f"<th>{escape(column)}</th>" for column in self.columns)
        body = "".join(f"<tr>{''.join(cell(*c) for c in row)}</tr>" for row in self._cells())
        return (
            f"<p><b>{escape(self.title)}</b></p>"
            f'<table style="margin-left:0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody>'
            f"</table><p>{escape(self._footnote())}</p>"
        )

    def outcomes(self) -> Counter[Outcome]:
        """How the figures stand to the lecture's."""
        return Counter(cell.outcome for row in self._cells() for cell in row if cell.outcome)

    def _cells(self) -> list[list[Cell]]:
        if self.lecture is None:
            return [[Cell(_text(value)) for value in row] for row in self.rows]
        table = lectures.table(self.lecture)
        ties = {(tie["row"], tie["column"]): tie["value"] for tie in table.get("tie_cells", ())}
        cells = []
        for i, (row, printed_row) in enumerate(zip(self.rows, table["rows"], strict=True)):
            figures = zip(row, printed_row, table["columns"], strict=True)
            line = [_beside(mine, printed, ties.get((i, name))) for mine, printed, name in figures]
            # A row's first cell is its label: worded freely, and compared only if a number.
            if len(line) > 1 and (isinstance(row[0], str) or line[0].outcome == "agrees"):
                line[0] = Cell(line[0].mine)
            cells.append(line)
        return cells

    def _footnote(self) -> str:
        if self.lecture is None:
            return self.note
        number = lectures.table(self.lecture)["lecture"]
        return f"Lecture {number}'s figures are in brackets. {self._verdict()} {self.note}".rstrip()

    def _verdict(self) -> str:
        count = self.outcomes()
        if count["not run"] == count.total():
            return "None of yours was run."
        yours = "Those of yours that were run" if count["not run"] else "Yours"
        if count["differs"]:
            advice = "" if self.note else " Read your functions' docstrings again."
            return f"{yours} differ in {count['differs']} of them.{advice}"
        if count["tie"]:
            return f"{yours} agree, except where the lecture broke a tie another way."
        return f"{yours} agree."


def _beside(mine: Any, printed: Any, under_tie_rule: float | None) -> Cell:
    outcome: Outcome
    if mine is None:
        return Cell("not run", _text(printed), "not run")
    if under_tie_rule is not None and _text(mine) == _text(under_tie_rule):
        outcome = "tie"
    elif isinstance(printed, str):
        outcome = "agrees" if mine == printed else "differs"
    else:
        near = abs(float(mine) - printed) <= lectures.PRINTED_PRECISION
        outcome = "agrees" if near else "differs"
    return Cell(_text(mine), _text(printed), outcome)


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating):
        return f"{round(float(value), 6) + 0.0:.6f}".rstrip("0").rstrip(".")
    return str(value)
