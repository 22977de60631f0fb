"""Keeps students' text from acting as anything but text, and writes points."""

import re

# Control characters other than tab and newline, direction overrides, and lone surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with whatever a terminal would obey written out as an escape."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str, width: int = 200) -> str:
    line = printable(text[:width]).replace("\n", "\\n")
    return line if len(text) <= width else line + " ..."


def points(score: float | None, decimals: int = 2) -> str:
    return "–" if score is None else f"{round(score, decimals):g}"


def spreadsheet_text(text: str) -> str:
    """`text` for a CSV cell that a spreadsheet must not take for a formula."""
    return f"'{printable(text)}" if text.lstrip().startswith(tuple("=+-@")) else printable(text)
