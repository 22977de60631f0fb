"""An experiment's figures, shown beside the lecture's where there are any."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from grovekit import lectures


@dataclass
class Table:
    """`lecture` names the printed table that has these rows and columns, if there is one."""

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
        return "\n".join([self.title, *body, self._verdict()]).rstrip()

    def _repr_html_(self) -> str:
        def cell(mine: str, printed: str, agrees: bool) -> str:
            style = "color:#888" if agrees else "color:#D55E00;font-weight:bold"
            beside = f' <small style="{style}">({escape(printed)})</small>' if printed else ""
            return f"<td>{escape(mine)}{beside}</td>"

        head = "".join(f"<th>{escape(column)}</th>" for column in self.columns)
        body = "".join(f"<tr>{''.join(cell(*c) for c in row)}</tr>" for row in self._cells())
        return (
            f"<p><b>{escape(self.title)}</b></p>"
            f'<table style="margin-left:0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody>'
            f"</table><p>{escape(self._verdict())}</p>"
        )

    def _cells(self) -> list[list[tuple[str, str, bool]]]:
        """Each cell as the student's figure, the lecture's, and whether they agree."""
        if self.lecture is None:
            return [[(_text(value), "", True) for value in row] for row in self.rows]
        printed_rows = lectures.table(self.lecture)["rows"]
        return [
            [
                _beside(mine, printed, is_label=column == 0 and len(row) > 1)
                for column, (mine, printed) in enumerate(zip(row, printed_row, strict=True))
            ]
            for row, printed_row in zip(self.rows, printed_rows, strict=True)
        ]

    def _verdict(self) -> str:
        if self.lecture is None:
            return self.note
        different = sum(not agrees for row in self._cells() for *_, agrees in row)
        verdict = f"Yours differ in {different} of them." if different else "Yours agree."
        number = lectures.table(self.lecture)["lecture"]
        return f"Lecture {number}'s figures are in brackets. {verdict} {self.note}".rstrip()


def _beside(mine: Any, printed: Any, is_label: bool) -> tuple[str, str, bool]:
    if mine is None:
        return "not run", _text(printed), True
    if isinstance(printed, str):
        agrees = is_label or mine == printed
    else:
        agrees = bool(abs(float(mine) - printed) <= lectures.PRINTED_PRECISION)
    return _text(mine), "" if is_label and agrees else _text(printed), agrees


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating):
        return f"{round(float(value), 6) + 0.0:.6f}".rstrip("0").rstrip(".")
    return str(value)
