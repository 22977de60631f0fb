"""Reads a filled-in marking sheet, however a spreadsheet saved it."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from grovelab.errors import GrovelabError
from grovelab.limits import MB
from grovelab.lms.names import squashed
from grovelab.lms.table import Row, Table, find_header, read_text
from grovelab.marking.sheet_ids import RowId
from grovelab.text import one_line

SHEET_BYTES = 100 * MB
_NEEDED = ("id", "score", "comment")
_NO_HEADER = "It has no header with the columns id, score and comment, as `mark --export` writes."
_SCORE = re.compile(r"'?([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d\d?)?)")
# Such as #NAME?, #¿NOMBRE? and #ИМЯ?, which is what Excel saves of a comment like "- good".
_FORMULA_ERROR = re.compile(r"#[¿¡]?[^\W\d][\w/]*[?!]|#N/A|Err:\d+")
_LOST_LETTERS = re.compile(r"(?<!\S)\?\?")
_AS_TEXT = re.compile(r"^'(?=[=+@-])")

Columns = dict[str, int]


@dataclass(frozen=True)
class Entry:
    """One row. If it has a `fault`, nothing of it may be saved."""

    row: int
    id: RowId | None
    score: float | None
    comment: str
    marker: str
    fault: str


def read_sheet(path: Path, encoding: str) -> list[Entry]:
    try:
        text = read_text(path, encoding, SHEET_BYTES)
        columns, table, header, body = find_header(text, lambda row, _: _columns(row), _NO_HEADER)
        if not body:
            raise GrovelabError("It has a header, but no rows.")
        is_unicode = text.startswith("\ufeff") or ("utf" in encoding.lower() and not text.isascii())
        entries = []
        for row in body:
            # Parts that were pasted together have a header each.
            if not RowId.parse(row[columns["id"]]) and (again := _columns(row)):
                columns, header = again, row
            else:
                fault = _misshapen(table, header, row, columns)
                entries.append(_entry(row, columns, fault, is_unicode))
    except GrovelabError as error:
        raise GrovelabError(f"{one_line(path.name)}: {error} Nothing was imported.") from None
    return entries


def _columns(row: Row) -> Columns | None:
    """None if it is not the header."""
    titles = [squashed(text[:40]) for text in row.texts]
    if not {"id", "score"} <= set(titles):
        return None
    for title in _NEEDED:
        if titles.count(title) != 1:
            raise GrovelabError(f"It has {titles.count(title)} columns called {title}, not one.")
    return {title: column for column, title in enumerate(titles)}


def _misshapen(table: Table, header: Row, row: Row, columns: Columns) -> str:
    """Why the row's cells may not be under their titles."""
    score = columns["score"]
    may_spill = columns["comment"] == score + 1 or len(row.cells) > len(header.cells)
    if table.delimiter == "," and may_spill and row[score].isdigit() and row[score + 1].isdigit():
        meant = one_line(f"{row[score]}.{row[score + 1]}", 20)
        return f"If its score is {meant}, write it so. If not, put a word in the next cell."
    if any(row.texts[len(header.cells) :]):
        return f"It has more cells than the header. Is a {table.delimiter!r} in it not quoted?"
    if len(row.cells) < len(header.cells) and row.cells[-1].end == len(table.text):
        return "The file ends in the middle of it. Was it copied whole?"
    return ""


def _entry(row: Row, columns: Columns, misshapen: str, is_unicode: bool) -> Entry:
    # Each system's way to store an accent or a space must give the same comment.
    id_text, typed, comment, marker = (
        unicodedata.normalize("NFC", row[columns.get(title)]).replace("\xa0", " ")
        for title in (*_NEEDED, "marker")
    )
    row_id, number = RowId.parse(id_text), _SCORE.fullmatch(unicodedata.normalize("NFKC", typed))
    score = float(number[1].replace(",", ".")) + 0.0 if number else None  # -0 is 0
    fault = ""
    if misshapen or not (typed or comment):
        fault = misshapen
    elif not id_text:
        fault = "It has no id, so it is for no answer."
    elif row_id is None:
        fault = f"Its id, {one_line(id_text, 70)!r}, is not one that `mark --export` wrote."
    elif not typed:
        fault = "It has a comment, but no score."
    elif score is None:
        fault = f"Its score, {one_line(typed, 40)!r}, is not a plain number such as 4 or 4.5."
    elif _FORMULA_ERROR.fullmatch(comment):
        fault = (
            f"The spreadsheet took its comment for a formula, and saved {one_line(comment)}. "
            "Type ' before a comment that starts with -, + or =."
        )
    elif "\ufffd" in comment or (not is_unicode and _LOST_LETTERS.search(comment)):
        fault = (
            f"Its comment, {one_line(comment, 40)!r}, seems to have lost letters in saving. "
            'Save the sheet as "CSV UTF-8".'
        )
    return Entry(row.number, row_id, score, _AS_TEXT.sub("", comment), marker, fault)
