"""A notebook or script as a list of cells, however it was saved."""

import io
import json
import re
import tokenize
from dataclasses import dataclass, field
from typing import Any

lazy import nbformat  # slow to import, and only formats before 4 need it

from grovelab import limits
from grovelab.errors import Unreadable

BLANK_ANSWER = "YOUR ANSWER HERE"
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
# Colab's export turns a whole `%%time` cell into comments.
_COLAB_MAGIC = re.compile(
    r"^# Commented out IPython magic.*\n# %%(?:time|capture).*\n((?:#.*\n?)*)", re.MULTILINE
)


@dataclass(eq=False)
class Cell:
    kind: str
    source: str
    place: str
    """How feedback names it: "cell 12", or a script's name."""
    id: str = ""
    grade_id: str = ""
    saved: dict[str, Any] = field(default_factory=dict)
    """The cell as it was saved, for its outputs and attachments. Nothing in it is checked."""

    def line(self, number: int) -> str:
        """Counted from 1. Empty if there is no such line."""
        lines = self.source.split("\n")
        return lines[number - 1] if 0 < number <= len(lines) else ""


@dataclass
class Document:
    name: str
    is_notebook: bool
    cells: list[Cell]
    has_stray_bytes: bool = False
    """Whether a script has bytes that its encoding lacks. They are read as `\\xNN`."""


def read_document(name: str, data: bytes) -> Document:
    start = data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not start and not data.strip(b"\xef\xbb\xbf \t\r\n"):
        raise Unreadable("empty", f"{name} is empty.")
    if start.startswith((b"%pdf", b"<!doctype", b"<html")):
        kind = "a PDF" if start.startswith(b"%") else "an HTML"
        raise Unreadable("export", f"{name} is {kind} export, not the notebook or script itself.")
    if ".ipynb" in name.rpartition("/")[2].lower() or start.startswith(b"{"):
        document = Document(name, True, _notebook_cells(name, data))
    elif b"\0" in data:
        raise Unreadable("not_utf8", f"{name} is not a notebook or a script saved as UTF-8.")
    else:
        document = _script(name, data)
    code = [cell.source for cell in document.cells if cell.kind == "code"]
    if sum(map(len, code)) > limits.CODE_CHARACTERS:
        limit = f"{limits.CODE_CHARACTERS:,} characters"
        raise Unreadable("too_much_code", f"{name} has more code than the limit of {limit}.")
    if any("<<<<<<<" in text and "def " in text and _CONFLICT.search(text) for text in code):
        raise _conflict(name)
    return document


def _script(name: str, data: bytes) -> Document:
    """Decoded as Python would, except that a comment in some other encoding costs nothing."""
    try:
        lines = io.BytesIO(data.decode(errors="ignore").encode())
        encoding, _ = tokenize.detect_encoding(lines.readline)
        decoded = data.decode(encoding, errors="backslashreplace")
    except SyntaxError, LookupError, UnicodeError:
        raise Unreadable("unknown_encoding", f"{name} declares an unknown `coding`.") from None
    text = _COLAB_MAGIC.sub(lambda cell: "\n\n" + re.sub("(?m)^# ?", "", cell[1]), as_text(decoded))
    has_stray_bytes = decoded != data.decode(encoding, errors="ignore")
    return Document(name, False, [Cell("code", text, name)], has_stray_bytes)


def _conflict(name: str) -> Unreadable:
    cause = f"{name} holds two versions: it has an unresolved merge conflict (<<<<<<<)."
    return Unreadable("merge_conflict", cause)


def as_text(saved: Any) -> str:
    """A notebook's string or list of strings, with plain line ends. Anything else is empty."""
    if isinstance(saved, list):
        saved = "".join([part for part in saved if type(part) is str])
    if not isinstance(saved, str):
        return ""
    text = saved if saved.isascii() else saved.encode(errors="replace").decode().lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def as_dict(saved: Any) -> dict[str, Any]:
    return saved if isinstance(saved, dict) else {}


def _notebook_cells(name: str, data: bytes) -> list[Cell]:
    try:
        notebook = as_dict(json.loads(data, strict=False))
    except (ValueError, RecursionError) as error:
        if b"\n<<<<<<< " in data:
            raise _conflict(name) from None
        if isinstance(error, UnicodeDecodeError) and error.end < len(data):
            raise Unreadable("not_utf8", f"{name} is not a notebook saved as UTF-8.") from None
        raise Unreadable(
            "damaged", f"{name} is damaged or cut short: it is not whole JSON ({error})."
        ) from None
    if "cells" not in notebook and "worksheets" in notebook:
        notebook = _upgrade(name, notebook)
    saved = notebook.get("cells")
    if not isinstance(saved, list):
        raise Unreadable("damaged", f"{name} is not a notebook: it has no cells.")
    if len(saved) > limits.NOTEBOOK_CELLS:
        raise Unreadable(
            "too_many_cells", f"{name} has more cells than the limit of {limits.NOTEBOOK_CELLS:,}."
        )
    cells = []
    for number, cell in enumerate(map(as_dict, saved), 1):
        metadata = as_dict(cell.get("metadata"))
        cells.append(
            Cell(
                as_text(cell.get("cell_type")),
                as_text(cell.get("source")),
                f"cell {number}",
                as_text(cell.get("id") or metadata.get("id")),  # Colab keeps it in the metadata
                as_text(as_dict(metadata.get("nbgrader")).get("grade_id")),
                cell,
            )
        )
    return cells


def _upgrade(name: str, notebook: dict[str, Any]) -> dict[str, Any]:
    try:
        return dict(nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4))
    except Exception as error:
        cause = type(error).__name__
        raise Unreadable("damaged", f"{name} is in an old format, and damaged ({cause}).") from None
