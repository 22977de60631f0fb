"""A cell's top-level statements, compiled, with the names that each binds and uses."""

import __future__

import ast
import copy
import marshal
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from grovekit.names import bound_by, imported_as, used_by
from grovelab.sandbox.messages import SOURCE_PREFIX
from grovelab.sandbox.runtime import ALLOWED_IMPORTS
from grovelab.submission.allowance import Allowance
from grovelab.submission.documents import Cell
from grovelab.submission.parsing import PARSE_ERRORS, Broken, Parsed, as_broken, parse_cell

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_MAIN_GUARD = re.compile(r"""if\s+__name__\s*==\s*["']__main__["']\s*:""")
# The public checks are half of the code and are never run, so parsing them would be wasted.
_CHECK_CELL = re.compile(r'check\(\n +"(\w+)",\n(?: .*\n)*\)\s*')
_CHECK_FUNCTION = re.compile(
    r"\ndef test_\w+\(\) -> None:\n    check\(\n(?:     .*\n)*    \)\n(?=\n*def )"
)
_IMPORT_BY_NAME = re.compile(r"""import_module\(["']([\w.]+)""")
_INDENTED_RETURN = re.compile(r"^[ \t]+return\b", re.MULTILINE)


@dataclass(eq=False)
class Statement:
    """Either Python that compiles (`node` and `code`), `broken` text, or a public check."""

    cell: Cell
    source: str
    node: ast.stmt | None = None
    code: bytes = b""
    broken: Broken | None = None
    checked_task: str | None = None
    binds: set[str] = field(default_factory=set)
    never_ran: bool = False
    """The student's own run skips it: its cell is not plain code, or has a syntax error."""
    position: int = 0

    @property
    def is_definition(self) -> bool:
        match self.node:
            case ast.Assign([ast.Name()], ast.Lambda()):
                return True
        return isinstance(self.node, _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, _IMPORTS)

    @property
    def is_action(self) -> bool:
        """Whether it does something when it is run, other than define or import a name."""
        return self.node is not None and not (self.is_definition or self.is_import)

    @property
    def is_loop(self) -> bool:
        return isinstance(self.node, ast.For | ast.While)

    @property
    def is_stub(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) and all(
            isinstance(part, ast.Pass)
            or (isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant))
            or (isinstance(part, ast.Raise) and "NotImplemented" in self.source)
            for part in self.node.body
        )

    @cached_property
    def uses(self) -> set[str]:
        """The global names that it mentions, in its functions' bodies too."""
        if self.node is None or self.is_import:
            return set()
        return used_by(self.source)

    @cached_property
    def calls(self) -> set[str]:
        """The `f` of each `f()` or `f.g()`. For an action, those inside functions are left out."""
        names = set()
        pending: list[ast.AST] = [self.node] if self.node else []
        while pending:
            part = pending.pop()
            match part:
                case ast.Call(ast.Name(name) | ast.Attribute(ast.Name(name))):
                    names.add(name)
            if self.is_definition or not isinstance(part, (*_DEFINITIONS, ast.Lambda)):
                pending += ast.iter_child_nodes(part)
        return names

    @cached_property
    def imports(self) -> list[str]:
        """The dotted name of all that it imports, in its functions' bodies too."""
        names = _IMPORT_BY_NAME.findall(self.source)
        for part in ast.walk(self.node) if self.node and "import" in self.source else ():
            if isinstance(part, _IMPORTS):
                package = getattr(part, "module", None)
                names += [f"{package}.{a.name}" if package else a.name for a in part.names]
        return names

    @property
    def modules(self) -> list[str]:
        """The names that it imports which could be a script or a folder of the student's."""
        paths = [name.split(".") for name in self.imports]
        return [part for path in paths if path[0] not in ALLOWED_IMPORTS for part in path]


def statements_of(
    cell: Cell, text: str, in_notebook: bool, allowance: Allowance
) -> list[Statement]:
    """The statements of `text`, which is the code of `cell`."""
    if not in_notebook:
        text = _CHECK_FUNCTION.sub(lambda check: "\n" * check[0].count("\n"), text)
    elif check := _CHECK_CELL.fullmatch(text):
        return [Statement(cell, text, checked_task=check[1])]
    found: list[Statement] = []
    latest = None  # the index of the last function so far
    for item in parse_cell(text, allowance):
        if latest is not None and (lost := _lost_indent(found[latest], item)):
            found[latest] = Statement(cell, lost.source, broken=lost, binds=found[latest].binds)
        elif isinstance(item, Broken):
            found.append(Statement(cell, item.source, broken=item, binds=set(item.names)))
            latest = None if "def " in item.source else latest
        else:
            found += _expand(cell, item, in_notebook, allowance)
            latest = len(found) - 1 if isinstance(item.node, ast.FunctionDef) else latest
    allowance.spend(50 * len(found))
    # `%%timeit` runs its cell inside a function, so nothing that it binds is kept.
    if in_notebook and (text.lstrip().startswith("%%timeit") or any(s.broken for s in found)):
        for statement in found:
            statement.never_ran = True
    return found


def _lost_indent(function: Statement, item: Parsed | Broken) -> Broken | None:
    """The error to report if `item` is the rest of `function`, cut off by a line at the margin.

    Otherwise the feedback would only say that the function returned None.
    """
    node = function.node
    if not isinstance(node, ast.FunctionDef) or isinstance(node.body[-1], ast.Return):
        return None
    names, source = [*function.binds], f"{function.source}\n{item.source}"
    if isinstance(item, Parsed):
        if isinstance(item.node, ast.Return):
            return Broken(names, item.node.lineno, "'return' outside function", source)
    elif "def " not in item.source and _INDENTED_RETURN.search(item.source):
        return Broken(names, item.line, item.message, source)
    return None


def _expand(
    cell: Cell, item: Parsed, in_notebook: bool, allowance: Allowance
) -> Iterator[Statement]:
    """One parsed statement, as the none, one or several that are run for it."""
    node = item.node
    match node:
        case ast.If() if _MAIN_GUARD.match(item.source):
            for part in node.body:
                for statement in _expand(cell, _alone(part), in_notebook, allowance):
                    statement.never_ran = not in_notebook  # a script is checked by importing it
                    yield statement
        case ast.ImportFrom("__future__") | ast.Expr(ast.Constant()):
            pass
        case ast.Import(names) | ast.ImportFrom(names=names) if _may_be_missing(node):
            for alias in names:  # one by one, so that what is missing here fails alone
                single = copy.copy(node)
                single.names = [alias]
                yield _compiled(cell, _alone(single))
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(str(magic)), _, ast.Constant(str(code))],
            )
        ):  # how nbconvert exports a `%%time` cell
            blank_lines = "\n" * (node.lineno - 1)
            yield from statements_of(cell, f"{blank_lines}%%{magic}\n{code}", False, allowance)
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(task)) | ast.Name(task), *_])):
            yield Statement(cell, item.source, checked_task=task)
        case _:
            # A library that the student has and we lack must not take other imports with it.
            for part in node.body if isinstance(node, ast.Try) else ():
                if isinstance(part, _IMPORTS):
                    yield from _expand(cell, _alone(part), in_notebook, allowance)
            yield _compiled(cell, item)


def _may_be_missing(node: ast.Import | ast.ImportFrom) -> bool:
    return len(node.names) > 1 and getattr(node, "module", None) != "grovekit"


def _alone(node: ast.stmt) -> Parsed:
    return Parsed(node, ast.unparse(node))


def code_of(node: ast.stmt, cell: Cell) -> bytes:
    """Compiled for a worker."""
    # Annotations are never evaluated, so one that names a missing library costs nothing.
    flags = __future__.annotations.compiler_flag
    with warnings.catch_warnings(action="ignore"):
        code = compile(ast.Module([node], []), SOURCE_PREFIX + cell.place, "exec", flags, True)
    return marshal.dumps(code)


def _compiled(cell: Cell, item: Parsed) -> Statement:
    node = item.node
    if isinstance(node, ast.FunctionDef) and "import " in item.source:
        _drop_unused_imports(node)
    try:
        return Statement(cell, item.source, node, code_of(node, cell), binds=_bound_names(item))
    except PARSE_ERRORS as error:
        broken = as_broken(error, item.source, node.lineno)
        return Statement(cell, item.source, broken=broken, binds=set(broken.names))


def _drop_unused_imports(function: ast.FunctionDef) -> None:
    """A leftover `import pandas` inside an answer would fail here, though it does nothing."""
    used = {part.id for part in ast.walk(function) if isinstance(part, ast.Name)}
    for i, part in enumerate(function.body):
        if isinstance(part, _IMPORTS):
            part.names = [alias for alias in part.names if imported_as(alias) in used]
            function.body[i] = part if part.names else ast.copy_location(ast.Pass(), part)


def _bound_names(item: Parsed) -> set[str]:
    if isinstance(item.node, _DEFINITIONS):
        return {item.node.name}
    if isinstance(item.node, _IMPORTS):
        return set(map(imported_as, item.node.names))
    if isinstance(item.node, ast.Expr) and ":=" not in item.source:
        return set()
    return bound_by(item.source)
