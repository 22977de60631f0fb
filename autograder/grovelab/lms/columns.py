"""Finds an assignment's column in a grade file, its maximum, and how it writes numbers."""

import re
from dataclasses import dataclass

from grovelab.errors import GrovelabError
from grovelab.lms.gradefile import GradeFile, moodle_grade_columns
from grovelab.lms.names import squashed, words
from grovelab.lms.people import Lms
from grovelab.text import one_line

_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
_DECIMAL = re.compile(r"(-?\d+|\d{1,3}(?:[.,\s]\d{3})+)(?:([.,])(\d+))?")


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    maximum: float
    decimal_mark: str

    def written(self, score: float) -> str:
        return f"{score:.2f}".replace(".", self.decimal_mark)


def number(text: str) -> float | None:
    """With a decimal point or comma. Of several separators the last is the decimal one."""
    found = _DECIMAL.fullmatch(text)
    return found and float(re.sub(r"[.,\s]", "", found[1]) + f".{found[3] or 0}")


def find_column(sheet: GradeFile, assignment: str, asked: str | None, our_maximum: float) -> Column:
    if sheet.lms is Lms.CANVAS:
        index = _canvas_column(sheet, assignment, asked)
        if sheet.points_possible is None:
            raise GrovelabError('The "Points Possible" row is missing, so the maximum is unknown.')
        maxima, rows = index, [sheet.points_possible]
    else:
        index = _moodle_column(sheet, asked)
        maxima = sheet.column("Maximum grade") or index + 1
        rows = [row for _, row in sheet.people]
    title, first = one_line(sheet.header[index]), rows[0][maxima]
    maximum = number(first) or 0.0
    for row in rows:
        place = f'Line {row.line}: the maximum for "{title}" is {one_line(row[maxima])!r}'
        if number(row[maxima]) != maximum or maximum <= 0:
            raise GrovelabError(
                f"{place}. It must be a plain number above 0, the same for all. "
                f"Is the assignment graded in points in {sheet.lms}?"
            )
        if maximum != our_maximum and re.fullmatch(r"\d+[.,]\d{3}", row[maxima]):
            raise GrovelabError(f"{place}, which can be read two ways. Write it with two decimals.")
    seen = [first] + [row[index] for _, row in sheet.people]
    return Column(index, title, maximum, _decimal_mark(sheet, seen))


def _canvas_column(sheet: GradeFile, assignment: str, asked: str | None) -> int:
    columns = {
        index: found
        for index, text in enumerate(sheet.header.texts)
        if (found := _CANVAS_ASSIGNMENT.fullmatch(text))
        and not (sheet.points_possible and sheet.points_possible[index].startswith("("))
    }
    wanted = squashed(asked or assignment)
    chosen = [i for i, found in columns.items() if wanted in map(squashed, found.group(0, 1, 2))]
    if not chosen and not asked:
        # For hw4_adaboost: "HW 4" or "Homework 4", unless another column may be meant as well.
        short, _, topic = assignment.partition("_")
        pattern = re.compile(rf"\b(hw|homework) ?0*{re.escape(short.removeprefix('hw'))}\b")
        titles = {index: " ".join(words(found[1])) for index, found in columns.items()}
        if chosen := [index for index, title in titles.items() if pattern.search(title)]:
            chosen += [i for i, t in titles.items() if topic in t.split() and i not in chosen]
    if len(chosen) != 1:
        raise _which_column(sheet, asked or assignment, chosen or list(columns))
    return chosen[0]


def _moodle_column(sheet: GradeFile, asked: str | None) -> int:
    possible = moodle_grade_columns(sheet)
    if not possible:
        raise GrovelabError(
            "The worksheet has no column of grades beside one maximum for all. "
            "Is the assignment graded in points in Moodle?"
        )
    chosen = [i for i in possible if not asked or squashed(sheet.header[i]) == squashed(asked)]
    if len(chosen) != 1:
        raise _which_column(sheet, asked or "the grades", possible)
    return chosen[0]


def _which_column(sheet: GradeFile, wanted: str, columns: list[int]) -> GrovelabError:
    if not columns:
        return GrovelabError('The grade file has no assignment column, such as "Name (1234)".')
    titles = "".join(f"\n  {one_line(sheet.header[index])}" for index in columns)
    return GrovelabError(f"Which column is for {wanted}? Give --column with one of:{titles}")


def _decimal_mark(sheet: GradeFile, numbers: list[str]) -> str:
    """The file's own, else a point, which both LMSs read in every language."""
    if sheet.lms is Lms.MOODLE and sheet.column("Identifier") is not None:
        return "."  # an English Moodle would take 87,50 for 87
    marks = (found[2] for text in numbers if (found := _DECIMAL.fullmatch(text)))
    return next(filter(None, marks), ".")
