"""Reads a Canvas gradebook export or a Moodle grading worksheet, also as Excel saves them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from grovelab.errors import GrovelabError
from grovelab.limits import MB
from grovelab.lms.names import squashed
from grovelab.lms.people import Lms, Person
from grovelab.lms.table import Row, Table, find_header, read_text
from grovelab.text import one_line

FILE_BYTES = 20 * MB
NUMBER = re.compile(r"-?\d[\d.,]*")
_NO_HEADER = (
    "It is neither a Canvas gradebook export, with the columns Student and ID, nor a Moodle "
    'grading worksheet, whose rows begin like "Participant 123".'
)
_CANVAS_ID = re.compile(r"'?0*([0-9]+)(?:[.,]0{1,2})?")
_PARTICIPANT = re.compile(r"([^\d,;\t|]*[^\d\s,;|])\s*0*([0-9]+)")
_LOGIN = re.compile(r"[\w.+'-]+@[\w.-]+|[A-Za-z0-9._-]+")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+?\d+", re.IGNORECASE)


@dataclass
class GradeFile:
    lms: Lms
    table: Table
    header: Row
    body: list[Row]
    people: list[tuple[Person, Row]] = field(default_factory=list)
    points_possible: Row | None = None
    """Canvas's row of maximum marks."""
    participant: str = ""
    """Moodle's word for one, which stands for every name under blind marking."""
    other_rows: list[str] = field(default_factory=list)
    """Those that are nobody's, described."""

    def column(self, *titles: str) -> int | None:
        """The first column that has one of these titles."""
        wanted = set(map(squashed, titles))
        found = (i for i, text in enumerate(self.header.texts) if squashed(text) in wanted)
        return next(found, None)

    def is_anonymous(self, name: str) -> bool:
        return squashed(name) in ("", squashed(self.participant))


def read_grade_file(path: Path, encoding: str) -> GradeFile:
    try:
        text = read_text(path, encoding, FILE_BYTES)
        sheet = GradeFile(*find_header(text, _whose_header, _NO_HEADER))
        (_read_canvas if sheet.lms is Lms.CANVAS else _read_moodle)(sheet)
        _check(sheet)
    except GrovelabError as error:
        raise GrovelabError(f"{one_line(path.name)}: {error}") from None
    return sheet


def moodle_grade_columns(sheet: GradeFile) -> list[int]:
    """Where the grades may be. In any language they stand left of a maximum that all share."""
    if (english := sheet.column("Grade")) is not None:
        return [english]
    rows = [row for row in sheet.body if _PARTICIPANT.fullmatch(row[0])]
    return [
        column
        for column in range(2, len(sheet.header.cells) - 1)
        if len({row[column + 1] for row in rows}) == 1
        and NUMBER.fullmatch(rows[0][column + 1])
        and not NUMBER.fullmatch(rows[0][column + 2])
        and all(not row[column] or NUMBER.fullmatch(row[column]) for row in rows)
    ]


def _whose_header(row: Row, below: list[Row]) -> Lms | None:
    titles = set(map(squashed, row.texts))
    if "id" in titles and titles & {"student", "lastname"}:
        return Lms.CANVAS
    if "identifier" in titles and titles & {"grade", "fullname"}:
        return Lms.MOODLE
    is_header = sum(map(bool, row.texts)) >= 6 and not _PARTICIPANT.fullmatch(row[0])
    return Lms.MOODLE if is_header and below and _PARTICIPANT.fullmatch(below[0][0]) else None


def _read_canvas(sheet: GradeFile) -> None:
    ids = sheet.column("ID")
    names = [sheet.column("Student", "LastName"), sheet.column("FirstName")]
    logins = [sheet.column("SIS Login ID"), sheet.column("SIS User ID")]
    for row in sheet.body:
        name = ", ".join(filter(None, (row[column] for column in names)))
        if found := _CANVAS_ID.fullmatch(row[ids]):
            person = Person(Lms.CANVAS, found[1], name, _logins(row[c] for c in logins))
            sheet.people.append((person, row))
        elif any(map(str.isdigit, row[ids])):
            raise GrovelabError(
                f"Line {row.line}: the ID of {one_line(name)} is {one_line(row[ids])!r}, which is "
                "not a whole number. Excel does this to long ones. Use the file as Canvas gave it."
            )
        elif squashed(name) == "pointspossible":
            sheet.points_possible = row
        elif not all(re.match(r"$|muted|manual posting", t, re.IGNORECASE) for t in row.texts):
            sheet.other_rows.append(_described(row))


def _read_moodle(sheet: GradeFile) -> None:
    if (ids := sheet.column("Identifier")) is not None:
        names = sheet.column("Full name")
    else:
        ids, names = 0, 1
    rows = []
    for row in sheet.body:
        if found := _PARTICIPANT.fullmatch(row[ids]):
            sheet.participant = found[1]
            rows.append((found[2], row))
        else:
            sheet.other_rows.append(_described(row))
    logins = _moodle_login_columns(sheet, [row for _, row in rows])
    for key, row in rows:
        cells = (row[column] for column in logins if _LOGIN.fullmatch(row[column]))
        sheet.people.append((Person(Lms.MOODLE, key, row[names], _logins(cells)), row))


def _moodle_login_columns(sheet: GradeFile, rows: list[Row]) -> list[int | None]:
    if sheet.column("Identifier") is not None:
        return [sheet.column(title) for title in ("Username", "ID number", "Email address")]
    # In other languages: those between the name and the status in which no value comes twice.
    columns: list[int | None] = []
    for column in range(2, min(moodle_grade_columns(sheet), default=len(sheet.header.cells)) - 1):
        values = [row[column] for row in rows if row[column]]
        if len(set(values)) == len(values) or all("@" in value for value in values):
            columns.append(column)
    return columns


def _logins(cells: Iterable[str]) -> tuple[str, ...]:
    """A number that Excel rounded to 1.2E+11 identifies nobody."""
    return tuple(cell for cell in cells if cell and not _ROUNDED.fullmatch(cell))


def _described(row: Row) -> str:
    return f"Line {row.line}: {one_line(', '.join(filter(None, row.texts)), 60)}"


def _check(sheet: GradeFile) -> None:
    if not sheet.people:
        raise GrovelabError("It lists no students.")
    lines: dict[str, int] = {}
    for person, row in sheet.people:
        if (first := lines.setdefault(person.key, row.line)) != row.line:
            raise GrovelabError(f"Lines {first} and {row.line} are both for {person}.")
        if any(row.texts[len(sheet.header.cells) :]):
            raise GrovelabError(
                f"Line {row.line}, for {person}, has more cells than the header. "
                f"Is a {sheet.table.delimiter!r} in it not quoted?"
            )
