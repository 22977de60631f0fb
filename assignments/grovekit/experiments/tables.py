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
            f'<p style="margin:0.8em 0 0.3em"><b>{escape(self.title)}</b></p>'
            f'<table style="margin:0 0 0.3em"><thead><tr>{head}</tr></thead><tbody>{body}</tbody>'
            f'</table><p style="margin:0 0 0.8em">{escape(self._footnote())}</p>'
        )

    def outcomes(self) -> Counter[Outcome]:
        """How the figures stand to the lecture's."""
        return Counter(cell.outcome for row in self._cells() for cell in row if cell.outcome)

    def _cells(self) -> list[tuple[Cell, ...]]:
        columns = list(zip(*self.rows, strict=True))
        if self.lecture is None:
            cells = [[Cell(text) for text in _texts(column)] for column in columns]
        else:
            table = lectures.table(self.lecture)
            printed = zip(*table["rows"], strict=True)
            cells = []
            for name, mine, theirs in zip(table["columns"], columns, printed, strict=True):
                ties = [tie for tie in table.get("tie_cells", ()) if tie["column"] == name]
                cells.append(_beside(mine, theirs, {tie["row"]: tie["value"] for tie in ties}))
            # The first column labels the rows: worded freely, and compared only if a number.
            for i, label in enumerate(columns[0] if len(columns) > 1 else ()):
                if isinstance(label, str) or cells[0][i].outcome == "agrees":
                    cells[0][i] = Cell(cells[0][i].mine)
        return list(zip(*cells, strict=True))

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
            advice = "" if self.note else " Ties seldom move this table, so look for a mistake."
            return f"{yours} differ in {count['differs']} of them.{advice}"
        if count["tie"]:
            return f"{yours} agree, except where the lecture broke a tie another way."
        return f"{yours} agree."


def _beside(mine: Sequence[Any], printed: Sequence[Any], ties: dict[int, float]) -> list[Cell]:
    """One column's cells. `ties` holds, by row, what the tie rule gives where it differs."""
    texts = _texts([*mine, *printed])
    return [
        Cell(texts[i], texts[len(mine) + i], _outcome(figure, theirs, ties.get(i)))
        for i, (figure, theirs) in enumerate(zip(mine, printed, strict=True))
    ]


def _outcome(mine: Any, printed: Any, under_tie_rule: float | None) -> Outcome:
    if mine is None:
        return "not run"
    if isinstance(printed, str) or isinstance(mine, str):
        return "agrees" if mine == printed else "differs"
    if round(float(mine), 6) == under_tie_rule:
        return "tie"
    return "agrees" if abs(float(mine) - printed) <= lectures.PRINTED_PRECISION else "differs"


def _texts(column: Sequence[Any]) -> list[str]:
    """The figures to as many decimals, up to six, as any of them needs, so that they line up."""
    floats = [value for value in column if isinstance(value, float | np.floating)]
    decimals = max((len(f"{v:.6f}".rstrip("0").partition(".")[2]) for v in floats), default=0)

    def text(value: Any) -> str:
        if isinstance(value, bool | np.bool_):
            return "yes" if value else "no"
        if isinstance(value, float | np.floating):
            return f"{value:z.{decimals}f}"
        return "not run" if value is None else str(value)

    return [text(value) for value in column]
