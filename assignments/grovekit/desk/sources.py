"""Where the student's code is: in the kernel's history, the saved notebook, and the scripts."""

import importlib.util
import json
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from grovekit.desk.reading import Statement, statements_of
from grovekit.desk.trying import Namespace

_FIRST_FOLDER = Path.cwd()


def shell() -> Any:
    """IPython, or None outside a notebook."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def folder_of(namespace: Namespace) -> Path:
    """The folder of the script or the notebook, whatever the working folder has become."""
    return Path(namespace["__file__"]).parent if "__file__" in namespace else _FIRST_FOLDER


def in_the_kernel(namespace: Namespace) -> list[Statement]:
    """What has been run, less the definitions that an import has since replaced."""
    statements = _already_run(namespace)
    latest = {name: s for s in statements if not s.is_action for name in s.binds}
    return [s for s in statements if not s.is_definition or all(latest[n] is s for n in s.binds)]


def handed_in(namespace: Namespace, tasks: Collection[str]) -> list[Statement]:
    """All that the grader would read, with the definition that it would choose last."""
    above, (below, prose) = _already_run(namespace), _rest_of_the_notebook()
    code = [*_of_cells(below), *above]
    answered = {name for s in code if s.is_definition and not s.is_stub for name in s.binds}
    misplaced = [s for s in _of_cells(prose) if s.code and s.is_definition]
    elsewhere = [*_best_script(folder_of(namespace), tasks), *misplaced]
    found = [s for s in elsewhere if not s.binds & answered] + code
    imported = {name for s in code if s.is_import for name in s.binds} - answered
    found = [s for s in found if not (s.is_stub and s.binds & imported)]
    # Neither a stub nor code that does not parse displaces an answer.
    return sorted(found, key=lambda s: 0 if s.is_stub else 1 if s.error else 2)


def script_text(path: Path) -> str:
    return importlib.util.decode_source(path.read_bytes())


def script_statements(path: Path) -> list[Statement]:
    with suppress(OSError, ValueError, SyntaxError):  # the last is for an unknown encoding
        return list(statements_of(script_text(path), str(path)))
    return []


def _already_run(namespace: Namespace) -> list[Statement]:
    if shell() and namespace is shell().user_ns:
        return _of_cells(_history())
    return script_statements(Path(namespace["__file__"])) if "__file__" in namespace else []


def _best_script(folder: Path, tasks: Collection[str]) -> list[Statement]:
    def answers(script: list[Statement]) -> int:
        return sum(not s.is_stub and not s.binds.isdisjoint(tasks) for s in script)

    scripts = map(script_statements, sorted(folder.glob("*.py")))
    return max(filter(answers, scripts), key=answers, default=[])


def _history() -> list[str]:
    cells = shell().history_manager.input_hist_raw if shell() else []
    return [cell.strip("\n") for cell in cells if cell.strip()]


def _rest_of_the_notebook() -> tuple[list[str], list[str]]:
    """The code cells that are still to be run, and the code in the other cells.

    nbgrader does not tell a kernel which notebook it runs, so that is the newest one in the folder
    that holds all the cells which have been run.
    """
    history = set(_history())
    for path in sorted(_FIRST_FOLDER.glob("*.ipynb"), key=lambda path: -path.lstat().st_mtime):
        with suppress(OSError, ValueError, LookupError, TypeError):
            code, prose = list[str](), list[str]()
            for cell in json.loads(path.read_bytes())["cells"]:
                text = "".join(cell["source"]).strip("\n")
                (code if cell["cell_type"] == "code" else prose).append(text)
            if history and history <= set(code):
                unfenced = [re.sub(r"(?m)^```.*", "", text) for text in prose if "def " in text]
                return [text for text in code if text not in history], unfenced
    return [], []


def _of_cells(cells: list[str]) -> list[Statement]:
    return [statement for cell in cells for statement in _of_cell(cell)]


@cache
def _of_cell(cell: str) -> tuple[Statement, ...]:
    text = re.sub(r"\A%%(time|capture|prun)\b", "#", cell)
    text = re.sub(r"(?m)^%run +(?:\./)?(\w+)(?:\.py)?$", r"from \1 import *", text)
    with suppress(SyntaxError):
        text = shell().input_transformer_manager.transform_cell(text)
    function = re.findall(r"(?m)^def\s+(\w+)", text)[-1:]
    # Each cell needs a path of its own, under which tracebacks find its lines.
    return statements_of(text, " with ".join([f"{hash(text)}/the cell", *function]))
