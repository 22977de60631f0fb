"""A function without its names, comments, docstrings, annotations and layout. Nothing is run."""

import ast
import builtins
import hashlib
from collections.abc import Collection, Iterable
from itertools import repeat
from typing import Any, NamedTuple

from grovelab.errors import Unreadable
from grovelab.submission.allowance import Allowance
from grovelab.submission.parsing import Parsed, parse_cell

CODE_CHARACTERS = 100_000
"""Of one submission. A cell that would go past this is left out."""

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = {ast.FunctionDef, ast.Lambda, *_COMPREHENSIONS}
_COUNTED = {*ast.stmt.__subclasses__(), *ast.expr.__subclasses__()}
_BLOCKS = {"body", "orelse", "finalbody"}
# A keyword's name goes too, since it follows the parameter's of a renamed helper.
_IGNORED_FIELDS = {"annotation", "returns", "type_comment", "ctx", "kind", "arg", "name", "names"}
_FIELDS = {
    kind: [field for field in reversed(kind._fields) if field not in _IGNORED_FIELDS]
    for kind in vars(ast).values()
    if isinstance(kind, type) and issubclass(kind, ast.AST)
}

# A name, and the number of the function or comprehension that has it as a parameter, or else 0.
_Variable = tuple[str, int]


class Code(NamedTuple):
    """A task's function, with the helpers that no earlier task uses."""

    source: str
    shape: bytes
    """Equal for two that differ only in what this module leaves out."""
    size: int
    """Its statements and expressions, less the stub's: about ten to a line."""


class Shapes:
    """Reads one assignment's code. What its `lesson` defines, stubs too, is nobody's own."""

    def __init__(self, tasks: Collection[str], lesson: Iterable[str]) -> None:
        self._tasks = tasks
        self._given = {
            name: _flatten(found.node)[1] for name, found in _definitions(lesson).items()
        }
        self._shared_names = {*dir(builtins), *tasks, *self._given}

    def of(self, cells: Iterable[str]) -> dict[str, Code]:
        """By task. Where cells define the same name, the first counts."""
        defined = _definitions(cells)
        helpers = defined.keys() - self._given.keys() - set(self._tasks)
        found = {}
        for task in filter(defined.__contains__, self._tasks):
            names, size, digest = [task], -self._given.get(task, 0), hashlib.sha256()
            for name in names:  # which grows
                tokens, own_size, assigned = _flatten(defined[name].node)
                outer = (token[0] for token in tokens if type(token) is tuple and not token[1])
                used = [name for name in dict.fromkeys(outer) if name not in assigned]
                names += [name for name in used if name in helpers]
                helpers.difference_update(used)
                size += own_size
                digest.update(_numbered(tokens, self._shared_names.intersection(used)))
            source = "\n\n".join(defined[name].source for name in names)
            found[task] = Code(source, digest.digest(), size)
        return found


def _definitions(cells: Iterable[str]) -> dict[str, Parsed]:
    defined: dict[str, Parsed] = {}
    room, allowance = CODE_CHARACTERS, Allowance()
    for cell in cells:
        if len(cell) > room or not ("def " in cell or "class " in cell):
            continue
        room -= len(cell)
        try:
            statements = parse_cell(cell, allowance)
        except Unreadable:
            break
        for statement in reversed(statements):
            if isinstance(statement, Parsed) and isinstance(statement.node, _DEFINITIONS):
                defined.setdefault(statement.node.name, statement)
    return defined


def _flatten(root: ast.stmt) -> tuple[list[str | _Variable], int, set[str]]:
    """The tree as tokens, its size, and the names that it assigns to. No depth is too great."""
    tokens: list[str | _Variable] = []
    size, assigned = 0, set()
    pending: list[tuple[Any, dict[str, int]]] = [(root, {})]
    while pending:
        node, scope = pending.pop()
        kind = type(node)
        if kind is ast.Name:
            size += 1
            tokens.append((node.id, scope.get(node.id, 0)))
            if type(node.ctx) is ast.Store and node.id not in scope:
                assigned.add(node.id)
        elif kind is ast.Constant:
            size += 1
            # Python refuses to write a very long whole number in decimal.
            tokens.append(hex(node.value) if type(node.value) is int else ascii(node.value))
        elif kind is ast.AnnAssign:
            pending.append((ast.Assign([node.target], node.value), scope))
        elif kind in _FIELDS:
            size += kind in _COUNTED
            tokens.append(kind.__name__)
            if kind in _DEFINITIONS and node is not root:
                assigned.add(node.name)
                tokens.append((node.name, 0))
            if kind in _SCOPES:
                parameters = _parameters(node)
                scope = scope | dict.fromkeys(parameters, len(tokens))
                tokens += [(name, scope[name]) for name in parameters]
            for field in _FIELDS[kind]:
                value = getattr(node, field)
                if type(value) is not list:
                    pending.append((value, scope))
                    continue
                if field in _BLOCKS:
                    value = [statement for statement in value if not _is_idle(statement)]
                tokens.append(f"[{len(value)}")
                pending += zip(reversed(value), repeat(scope))
        else:
            tokens.append(str(node))
    return tokens, size, assigned


def _is_idle(statement: ast.stmt) -> bool:
    """Docstrings, imports, bare annotations, and what is left of the stub."""
    match statement:
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.Import() | ast.ImportFrom():
            return True
        case ast.AnnAssign(value=None) | ast.Raise(ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def _parameters(node: Any) -> list[str]:
    if isinstance(node, _COMPREHENSIONS):
        targets = (part for loop in node.generators for part in ast.walk(loop.target))
        return [part.id for part in targets if isinstance(part, ast.Name)]
    given = node.args
    every = (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg)
    return [parameter.arg for parameter in every if parameter]


def _numbered(tokens: list[str | _Variable], kept: set[str]) -> bytes:
    """Names are numbered as they first appear, but for the `kept`, which are not the student's."""
    numbers = {(name, 0): f"={name}" for name in kept}
    words = [
        token if isinstance(token, str) else numbers.setdefault(token, f"#{len(numbers)}")
        for token in tokens
    ]
    return " ".join(words).encode()
