"""The top-level statements of a cell or a script, with the names that each binds and uses."""

import __future__

import ast
import copy
import linecache
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import CodeType

from grovekit.names import bound_by, imported_as, used_by

CHECK_CELL = re.compile(r'check\(\s*"\w+",.*(\n[ )].*)*\n*')

_DEFINITIONS = ast.FunctionDef | ast.ClassDef
_IMPORTS = ast.Import | ast.ImportFrom
# A line at the margin starts a statement, unless it carries one on.
_START = re.compile(r"^(?![\s#)\]}]|(?:else|elif|except|finally)\b)(?=.)", re.MULTILINE)


@dataclass(eq=False)
class Statement:
    """Either code, or text with an `error` that may be meant to define a function."""

    binds: set[str]
    uses: set[str] = field(default_factory=set)
    """The global names that it mentions, in its functions' bodies too."""
    node: ast.stmt | None = None
    code: CodeType | None = None
    error: SyntaxError | None = None
    cell_error: SyntaxError | None = None
    """An error anywhere in its cell, which keeps the whole cell from running."""

    @property
    def is_definition(self) -> bool:
        match self.node:
            case ast.Assign([ast.Name()], ast.Lambda()):
                return True
        return isinstance(self.node, _DEFINITIONS) or self.error is not None

    @cached_property
    def is_import(self) -> bool:
        """Also true of a `try` or an `if` around one."""
        parts = ast.walk(self.node) if self.node and not self.is_definition else ()
        return any(isinstance(part, _IMPORTS) for part in parts)

    @property
    def is_action(self) -> bool:
        return not (self.is_definition or self.is_import)

    @property
    def is_constant(self) -> bool:
        """True of `EPSILON = 1e-12`."""
        return isinstance(self.node, ast.Assign) and isinstance(self.node.value, ast.Constant)

    @property
    def is_stub(self) -> bool:
        match self.node:
            case ast.FunctionDef(body=[ast.Raise()] | [ast.Expr(ast.Constant()), ast.Raise()]):
                return "NotImplementedError" in self.uses
        return False


@cache
def statements_of(text: str, place: str) -> tuple[Statement, ...]:
    """`place` is what messages call the text. A syntax error costs only its own statement."""
    if CHECK_CELL.fullmatch(text):
        return ()
    linecache.cache[place] = (len(text), None, text.splitlines(keepends=True), place)
    with warnings.catch_warnings(action="ignore"):
        try:
            return tuple(_parsed(text, place))
        except SyntaxError as error:
            found = tuple(_piece_by_piece(text, place))
            for statement in found:
                statement.cell_error = error
            return found
        except (ValueError, RecursionError, MemoryError):  # pasted data, too odd or deep to parse
            return ()


def names_needed(roots: Iterable[str], statements: list[Statement]) -> set[str]:
    """`roots`, the names in the statements that bind them, the names in those, and so on."""
    needed, count = set(roots), 0
    while len(needed) > count:
        count = len(needed)
        needed.update(*(s.uses for s in statements if s.binds & needed))
    return needed


def _piece_by_piece(text: str, place: str) -> Iterator[Statement]:
    line = 0
    for piece in _START.split(text):
        try:
            yield from list(_parsed("\n" * line + piece, place))
        except SyntaxError as error:
            yield Statement(set(re.findall(r"(?m)^\s*def\s+(\w+)", piece)[:1]), error=error)
        line += piece.count("\n")


def _parsed(text: str, place: str) -> Iterator[Statement]:
    for whole in ast.parse(text, place).body:
        for node in _as_the_grader_runs(whole):
            # Annotations are never evaluated, so one may name a library that is missing.
            flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            code = compile(ast.Module([node], []), place, "exec", flags, dont_inherit=True)
            yield Statement(*_names(node), node, code)


def _as_the_grader_runs(node: ast.stmt) -> Iterator[ast.stmt]:
    """Imports one by one, so that each fails alone; a function without the imports it ignores."""
    if isinstance(node, _IMPORTS):
        for alias in node.names:
            single = copy.copy(node)
            single.names = [alias]
            yield single
        return
    if isinstance(node, ast.Try):
        for part in node.body:
            if isinstance(part, _IMPORTS):
                yield from _as_the_grader_runs(part)
    if isinstance(node, ast.FunctionDef):
        used = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
        for i, part in enumerate(node.body):
            if isinstance(part, _IMPORTS):
                part.names = [alias for alias in part.names if imported_as(alias) in used]
                node.body[i] = part if part.names else ast.copy_location(ast.Pass(), part)
    yield node


def _names(node: ast.stmt) -> tuple[set[str], set[str]]:
    if isinstance(node, _IMPORTS):
        return set(map(imported_as, node.names)), set()
    source = ast.unparse(node)
    return bound_by(source), used_by(source)
