"""Feedback as each kind of file that students hand in: Canvas returns it under that file's name."""

import base64
import gzip
import io
import re
from collections.abc import Callable
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from grovelab.pages.feedback.contents import Feedback
from grovelab.pages.feedback.outline import Passage, outline

_SAVING = """\
import base64, gzip, pathlib

page = gzip.decompress(base64.b64decode("{packed}"))
pathlib.Path("{name}").write_bytes(page)
print("Saved {name}. Open it in a browser.")
"""
_SHOWING = """
from IPython.display import IFrame

IFrame("data:text/html;base64," + base64.b64encode(page).decode(), "100%", 800)
"""
_NOT_YOUR_WORK = "This file only has the name of what you handed in, so do not save it over that."
_FULL_PAGE = "the full page, with your code, formulas and pictures"


def _as_zip(page: bytes, feedback: Feedback) -> bytes:
    with ZipFile(data := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(_page_name(feedback), page)
    return data.getvalue()


def _as_notebook(page: bytes, feedback: Feedback) -> bytes:
    """In Markdown cells, since a viewer strips or hides the outputs of an untrusted notebook."""
    first, *rest = map(_markdown, outline(feedback))
    advice = f"{_NOT_YOUR_WORK} Run the next cell for {_FULL_PAGE}."
    # Colab folds a form, and JupyterLab and VS Code a hidden source.
    opener: dict[str, Any] = {
        "cell_type": "code",
        "metadata": {"cellView": "form", "jupyter": {"source_hidden": True}},
        "source": f"# @title Show the full page\n{_saving(page, feedback)}{_SHOWING}",
        "execution_count": None,
        "outputs": [],
    }
    cells = [_prose_cell(first), _prose_cell(advice), opener, *map(_prose_cell, rest)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return msgspec.json.encode(
        {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}, "cells": cells}
    )


def _as_script(page: bytes, feedback: Feedback) -> bytes:
    text = f"{_plain(feedback)}\nRun this file for {_FULL_PAGE}."
    comments = "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines())
    return f"{comments}\n{_saving(page, feedback)}".encode()


def _as_text(page: bytes, feedback: Feedback) -> bytes:
    return _plain(feedback).encode()


FORMS: dict[str, Callable[[bytes, Feedback], bytes]] = {
    ".html": lambda page, feedback: page,
    ".ipynb": _as_notebook,
    ".zip": _as_zip,
    ".py": _as_script,
    ".ipynb.json": _as_notebook,
    ".txt": _as_text,
}
"""By suffix, best first. Each is made from the page and what it says."""


def best_attachment(names: dict[str, str]) -> tuple[str, str] | None:
    """The id and the suffix of the file under whose name feedback reads best."""
    fitting = ((id, end) for end in FORMS for id in names if names[id].lower().endswith(end))
    return next(fitting, None)


def _page_name(feedback: Feedback) -> str:
    return f"{feedback.assignment}-feedback.html"


def _saving(page: bytes, feedback: Feedback) -> str:
    packed = base64.b64encode(gzip.compress(page, compresslevel=6, mtime=0)).decode()
    return _SAVING.format(packed=packed, name=_page_name(feedback))


def _prose_cell(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _markdown(passage: Passage) -> str:
    """Only a fence that the text cannot close keeps it as typed in every viewer."""
    words, verbatim = passage
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", verbatim))])
    fenced = verbatim and f"{fence}text\n{verbatim}\n{fence}"
    return "\n\n".join(filter(None, [words, fenced]))


def _plain(feedback: Feedback) -> str:
    """Nothing of the student's is in the first two lines, where Python looks for an encoding."""
    paragraphs = [_NOT_YOUR_WORK]
    for words, verbatim in outline(feedback):
        indented = "\n".join(f"    {line}" for line in verbatim.splitlines())
        paragraphs += filter(None, [words, indented])
    return "\n\n".join(paragraphs) + "\n"
