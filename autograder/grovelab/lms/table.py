"""A CSV file in which cells can be changed while every other character stays as it was.

The `csv` module cannot do this: it forgets which cells were quoted and how lines ended.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grovelab.errors import GrovelabError
from grovelab.limits import MB

_ROWS_ABOVE_HEADER = 20
_LINE_END = re.compile(r"\r\n|\r|\n")


class Slot(NamedTuple):
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Row:
    line: int
    number: int
    """As a spreadsheet counts, in which a cell of several lines takes one row."""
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
        position, line, number = int(self.text.startswith("\ufeff")), 1, 1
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
                yield Row(line, number, cells)
            line += len(_LINE_END.findall(self.text, start, position))
            number += 1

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


def read_text(path: Path, encoding: str, most_bytes: int) -> str:
    with path.open("rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise GrovelabError(f"It is larger than the limit of {most_bytes // MB} MB.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise GrovelabError('It is a workbook or a zip. Save the grades as "CSV UTF-8".')
    try:
        return data.decode(encoding)
    except LookupError:
        raise GrovelabError(f"There is no encoding called {encoding!r}.") from None
    except UnicodeError:
        raise GrovelabError(
            f'It is not {encoding} text. Save it as "CSV UTF-8", or name its encoding, '
            "such as --encoding cp1252, cp949 or utf-16."
        ) from None


def find_header[Kind](
    text: str, recognise: Callable[[Row, list[Row]], Kind | None], otherwise: str
) -> tuple[Kind, Table, Row, list[Row]]:
    """What `recognise` makes of the header, then the table, its header and the rows below.

    The delimiter is the one that reveals a header. A title or `sep=` may stand above it.
    `recognise` is given a row and some of those below it.
    """
    misquoted = ""
    for table in (Table(text, delimiter) for delimiter in ",;\t|"):
        top: list[Row] = []
        try:
            top.extend(islice(table.rows(), _ROWS_ABOVE_HEADER))
        except GrovelabError as error:
            misquoted = misquoted or f" {error}"
        for index, row in enumerate(top):
            if kind := recognise(row, top[index + 1 :]):
                return kind, table, row, list(table.rows())[index + 1 :]
    raise GrovelabError(otherwise + misquoted)
