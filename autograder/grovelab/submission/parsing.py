"""A cell's top-level statements. A syntax error costs only the statement that it is in."""

import ast
import re
import textwrap
import unicodedata
import warnings
from typing import NamedTuple

from grovelab.submission.allowance import Allowance

PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)
_CELL_MAGIC = re.compile(r"\A(\s*)%%(\w+).*")
_MAGICS_THAT_RUN_PYTHON = {"time", "timeit", "capture", "prun", "px", "python", "python3"}
_TIME_MAGIC = re.compile(r"^([ \t]*)%time[ \t]+", re.MULTILINE)
_RUN_MAGIC = re.compile(r"""^%run +(?:-\w+ +)*["']?(?:\S*/)?(\w+)(?:\.py)?["']? *$""", re.MULTILINE)
_CONTINUED_MAGIC = re.compile(r"^[ \t]*[%!](?:.*\\\n)+.*", re.MULTILINE)
_STARTS_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_MAYBE_IPYTHON = re.compile(r"^[ \t]*([%!?]|>>>|In \[)|=[ \t]*[%!]|\?[ \t]*$", re.MULTILINE)
# Spaces, and the invisible characters that come with text pasted from a web page or a PDF.
_GAP = r"(?:[^\S\n]|[\u00ad\u200b-\u200f\u2060\ufeff])"
_DEFINES = re.compile(rf"^{_GAP}{{,3}}(?:def|class){_GAP}+(\w+)|^(\w+){_GAP}*=", re.MULTILINE)
_STEPS_PER_PARSE = 50
# IPython reads the whole text again for each magic in it, so a long one goes piece by piece.
_MOST_IPYTHON_STEPS = 100_000


class Broken(NamedTuple):
    """Text that does not parse, and the names that it seems to define."""

    names: list[str]
    line: int
    message: str
    source: str


class Parsed(NamedTuple):
    node: ast.stmt
    source: str


def parse_cell(text: str, allowance: Allowance) -> list[Parsed | Broken]:
    if is_other_language(text):
        return []
    text = _CELL_MAGIC.sub(r"\1", text)
    if "%" in text:
        text = _RUN_MAGIC.sub(r"from \1 import *", _TIME_MAGIC.sub(r"\1", text))
    try:
        return _parse_with_magics(text, 1, allowance)
    except PARSE_ERRORS:
        return _parse_in_pieces(textwrap.dedent(text), allowance)


def is_other_language(text: str) -> bool:
    """Whether a cell magic, such as `%%bash`, keeps the kernel from running it as Python."""
    magic = _CELL_MAGIC.match(text)
    return magic is not None and magic[2] not in _MAGICS_THAT_RUN_PYTHON


def _parse_in_pieces(text: str, allowance: Allowance) -> list[Parsed | Broken]:
    """Each piece starts in the first column. One that is left open takes in those after it."""
    lines = text.split("\n")
    starts = [0, *(i for i, line in enumerate(lines) if i and _STARTS_STATEMENT.match(line))]
    pieces = ["\n".join(lines[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]
    found: list[Parsed | Broken] = []
    first = 0
    while first < len(pieces):
        last: int | None = first
        offset, broken, following = starts[first], None, first + 1
        while last is not None:
            text = "\n".join(pieces[first : last + 1])
            try:
                found += _parse_with_magics(text, offset + 1, allowance)
            except PARSE_ERRORS as error:
                is_whole = "unicode error" in str(error)  # a string, with a bad escape in it
                if broken is None or is_whole or pieces[first].startswith("@"):
                    broken, following = as_broken(error, text, offset + 1, offset), last + 1
                last = _may_end_at(pieces, last, str(error), allowance)
            else:
                broken, following, last = None, last + 1, None
        found += [broken] if broken else []
        first = following
    return found


def _may_end_at(pieces: list[str], last: int, error: str, allowance: Allowance) -> int | None:
    """The next piece that could complete a statement which fails to parse up to `last`."""
    for index in range(last + 1, len(pieces)):
        allowance.spend(1 + len(pieces[index]) // 50)
        if "unterminated triple" not in error:
            is_open = "never closed" in error or "unexpected EOF" in error
            continues = is_open and not pieces[index].startswith(("def ", "class ", "@"))
            return index if continues or pieces[last].startswith("@") else None
        if '"' * 3 in pieces[index] or "'" * 3 in pieces[index]:
            return index
    return None


def as_broken(error: BaseException, text: str, first_line: int, offset: int = 0) -> Broken:
    names = [function or variable for function, variable in _DEFINES.findall(text)]
    if isinstance(error, SyntaxError) and error.lineno:
        message = re.sub(r" on line \d+| \(detected at line \d+\)", "", error.msg)
        message = re.sub(r"U\+([0-9A-F]{4,5})", _with_its_name, message)
        return Broken(names, error.lineno + offset, message, text)
    return Broken(names, first_line, "the code is nested too deeply, or is not text", text)


def _with_its_name(code_point: re.Match[str]) -> str:
    """A student who cannot see a character needs more than its number."""
    return f"{code_point[0]} {unicodedata.name(chr(int(code_point[1], 16)), '')}".strip()


def _parse_with_magics(text: str, first_line: int, allowance: Allowance) -> list[Parsed | Broken]:
    allowance.spend(len(text) + _STEPS_PER_PARSE)
    try:
        return _parse(text, first_line)
    except SyntaxError as error:
        steps = len(_MAYBE_IPYTHON.findall(text)) * (len(text) + _STEPS_PER_PARSE)
        if not 0 < steps <= _MOST_IPYTHON_STEPS:
            raise
        allowance.spend(5 * steps)
        from IPython.core.inputtransformer2 import TransformerManager

        try:
            with warnings.catch_warnings(action="ignore"):
                python = TransformerManager().transform_cell(_CONTINUED_MAGIC.sub(_joined, text))
        except Exception:
            raise error from None
        blank_lines = text[: len(text) - len(text.lstrip())].count("\n")  # IPython drops them
        return _parse("\n" * blank_lines + python, first_line)


def _joined(magic: re.Match[str]) -> str:
    """IPython would join its lines too, but move up all those below."""
    return magic[0].replace("\\\n", " ") + "\n" * magic[0].count("\n")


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
