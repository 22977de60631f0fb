"""A CSV file in which cells can be changed while every other character stays as it was.

The `csv` module cannot do this: it forgets which cells were quoted and how lines ended.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grovelab.errors import GrovelabError

_LINE_END = re.compile(r"\r\n|\r|\n")


class Slot(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[Slot]

    def __getitem__(self, column: int | None) -> str:
        """Empty for a column that the file or this row lacks."""
        return self.cells[column].text if column is not None and column < len(self.cells) else ""

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


@dataclass(frozen=True)
class Table:
    text: str
    delimiter: str

    def rows(self) -> Iterator[Row]:
        """Those that are not empty, with each cell's text unquoted and trimmed."""
        d = re.escape(self.delimiter)
        cell = re.compile(rf'( *+"((?:[^"]++|"")*+)" *+| *+(?!")[^{d}\r\n]*+)({d}|\r\n|\r|\n|\Z)')
        position, line = int(self.text.startswith("\ufeff")), 1
        while position < len(self.text):
            cells, start, ending = [], position, self.delimiter
            while ending == self.delimiter:
                if not (found := cell.match(self.text, position)):
                    raise GrovelabError(f"Line {line} has a quotation mark out of place.")
                raw, quoted, ending = found.groups()
                text = raw if quoted is None else quoted.replace('""', '"')
                cells.append(Slot(text.strip(), *found.span(1)))
                position = found.end()
            if any(cell.text for cell in cells):
                yield Row(line, cells)
            line += len(_LINE_END.findall(self.text, start, position))

    def filled(self, column: int, numbers: list[tuple[Row, str]]) -> str:
        """The whole text, with `numbers` in that column. Their rows come in the file's order."""
        pieces, position = [], 0
        for row, number in numbers:
            missing = max(0, column + 1 - len(row.cells))
            _, start, end = row.cells[column - missing]
            start = end if missing else start
            if self.delimiter in number or self.text[start:end].lstrip().startswith('"'):
                number = f'"{number}"'
            pieces += [self.text[position:start], self.delimiter * missing, number]
            position = end
        return "".join([*pieces, self.text[position:]])
