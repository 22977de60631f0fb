"""A cell's top-level statements. A syntax error costs only the statement that it is in."""

import ast
import re
import textwrap
import warnings
from typing import NamedTuple

_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
# Magics that run the code after them as usual.
_WRAPPING_CELL_MAGIC = re.compile(r"\A(\s*)%%(time|timeit|capture|prun|px|python3?)\b.*")
_WRAPPING_LINE_MAGIC = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_MAYBE_IPYTHON = re.compile(r"^[ \t]*([%!?]|>>>|In \[)|=[ \t]*[%!]|\?[ \t]*$", re.MULTILINE)
_DEFINES = re.compile(r"^[ \t]?(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*=", re.MULTILINE)
# Lines that start in the first column may be inside a docstring or brackets.
_MOST_PIECES_IN_A_STATEMENT = 40
# IPython reads the whole text again for each magic in it.
_MOST_IPYTHON_WORK = 300_000


class Broken(NamedTuple):
    """Text that does not parse, and the names that it seems to define."""

    names: list[str]
    line: int
    message: str
    source: str


class Parsed(NamedTuple):
    node: ast.stmt
    source: str


def parse_cell(text: str) -> list[Parsed | Broken]:
    try:
        return _parse(text, 1)
    except _PARSE_ERRORS:
        pass
    text = _WRAPPING_LINE_MAGIC.sub(r"\1", _WRAPPING_CELL_MAGIC.sub(r"\1", text))
    if text.lstrip().startswith("%%") and not text.lstrip().startswith("%%writefile"):
        return []  # not Python
    return _parse_in_pieces(textwrap.dedent(text).split("\n"))


def _parse_in_pieces(lines: list[str]) -> list[Parsed | Broken]:
    starts = [0, *(i for i, line in enumerate(lines) if i and _STARTS_STATEMENT.match(line))]
    starts.append(len(lines))
    found: list[Parsed | Broken] = []
    piece = 0
    while piece < len(starts) - 1:
        first, broken = starts[piece], None
        for end in range(piece + 1, min(piece + _MOST_PIECES_IN_A_STATEMENT, len(starts))):
            text = "\n".join(lines[first : starts[end]])
            try:
                found += _parse_with_magics(text, first + 1)
            except _PARSE_ERRORS as error:
                broken = broken or as_broken(error, text, first + 1, offset=first)
                unfinished = re.search(
                    "unterminated triple|never closed|unexpected EOF", str(error)
                )
                if unfinished or text.lstrip().startswith("@"):
                    continue
            else:
                broken, piece = None, end - 1
            break
        if broken:
            found.append(broken)
        piece += 1
    return found


def as_broken(error: BaseException, text: str, first_line: int, offset: int = 0) -> Broken:
    names = [function or variable for function, variable in _DEFINES.findall(text)]
    if isinstance(error, SyntaxError) and error.lineno:
        message = re.sub(r" on line \d+| \(detected at line \d+\)", "", error.msg)
        return Broken(names, error.lineno + offset, message, text)
    return Broken(names, first_line, "the code is nested too deeply, or is not text", text)


def _parse_with_magics(text: str, first_line: int) -> list[Parsed | Broken]:
    try:
        return _parse(text, first_line)
    except SyntaxError as error:
        magics = len(_MAYBE_IPYTHON.findall(text))
        if not 0 < magics * len(text) <= _MOST_IPYTHON_WORK:
            raise
        from IPython.core.inputtransformer2 import TransformerManager

        try:
            python = TransformerManager().transform_cell(text)
        except Exception:
            raise error from None
        blank_lines = len(text) - len(text.lstrip("\n"))  # IPython drops them
        return _parse("\n" * blank_lines + python, first_line)


def _parse(text: str, first_line: int) -> list[Parsed | Broken]:
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(text)
    lines = text.split("\n")
    found: list[Parsed | Broken] = []
    for node, following in zip(module.body, [*module.body[1:], None], strict=False):
        if node.col_offset or (following and following.lineno == node.end_lineno):
            source = ast.unparse(node)  # it shares its line
        else:
            start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            source = "\n".join(lines[start - 1 : node.end_lineno])
        found.append(Parsed(node, source))
    if first_line > 1:
        ast.increment_lineno(module, first_line - 1)
    return found
