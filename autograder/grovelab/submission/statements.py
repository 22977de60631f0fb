"""What each top-level statement binds, fills and uses."""

import __future__

import ast
import marshal
import re
import symtable
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from grovelab.sandbox.messages import SOURCE_PREFIX
from grovelab.submission.allowance import Allowance
from grovelab.submission.documents import Cell
from grovelab.submission.parsing import PARSE_ERRORS, Broken, Parsed, as_broken, parse_cell

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_FILLING_METHODS = {
    *("append", "extend", "insert", "update", "add", "setdefault", "register"),
    *("pop", "remove", "sort", "clear"),
}
_MAIN_GUARD = re.compile(r"""if\s+__name__\s*==\s*["']__main__["']\s*:""")
# The public checks as released are half of the code, and nothing in them is needed.
_CHECK_CELL = re.compile(r'check\(\n +"(\w+)",\n(?: .*\n)*\)\s*')
_CHECK_FUNCTION = re.compile(
    r"\ndef test_\w+\(\) -> None:\n    check\(\n(?:     .*\n)*    \)\n(?=\n*def )"
)
_INDENTED_RETURN = re.compile(r"^[ \t]+return\b", re.MULTILINE)


@dataclass(eq=False)
class Statement:
    cell: Cell
    source: str
    node: ast.stmt | None = None
    broken: Broken | None = None
    binds: set[str] = field(default_factory=set)
    uses_now: set[str] = field(default_factory=set)
    """Names read when the statement runs."""
    uses_later: set[str] = field(default_factory=set)
    """Global names in its functions, classes and comprehensions."""
    global_writes: set[str] = field(default_factory=set)
    checked_task: str | None = None
    """If this is a public check, its task."""
    tentative: bool = False
    """The student's own run would skip it, so it may supply a name but not change one."""
    position: int = 0

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITIONS) or (
            isinstance(self.node, ast.Assign) and isinstance(self.node.value, ast.Lambda)
        )

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, _IMPORTS)

    @property
    def module(self) -> str:
        """If it is an import, the last part of the module's name."""
        match self.node:
            case ast.Import([ast.alias(name)]) | ast.ImportFrom(str(name)):
                return name.rpartition(".")[2]
        return ""

    @property
    def always_binds(self) -> bool:
        """Whether it makes earlier bindings of its names irrelevant."""
        return isinstance(self.node, (*_DEFINITIONS, ast.Assign, ast.AnnAssign))

    @property
    def is_stub(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) and all(
            isinstance(part, ast.Pass)
            or (isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant))
            or (isinstance(part, ast.Raise) and "NotImplemented" in self.source)
            for part in self.node.body
        )

    @cached_property
    def effects(self) -> tuple[set[str], set[str]]:
        """Names whose contents it surely changes, and names whose contents it may change."""
        surely, maybe = set[str](), set[str]()
        for part in ast.walk(self.node) if self.node else ():
            if isinstance(part, ast.AugAssign) or (
                isinstance(part, ast.Subscript | ast.Attribute)
                and not isinstance(part.ctx, ast.Load)
            ):
                surely.add(_root(getattr(part, "target", part)))
            elif isinstance(part, ast.Call) and getattr(part.func, "attr", "") in _FILLING_METHODS:
                surely.add(_root(part.func))
            elif isinstance(part, ast.Expr) and isinstance(call := part.value, ast.Call):
                if isinstance(call.func, ast.Attribute):
                    maybe.update(map(_root, [call.func, *call.args[:1]]))
                elif _root(call.func) == "setattr":
                    surely.update(map(_root, call.args[:1]))
                elif _root(call.func) not in ("print", "display"):
                    maybe.update(map(_root, [*call.args, *(word.value for word in call.keywords)]))
        return surely - {"np", "numpy"}, maybe  # `np.append` fills nothing

    @cached_property
    def calls(self) -> set[str]:
        return {
            part.func.id
            for part in (ast.walk(self.node) if self.node else ())
            if isinstance(part, ast.Call) and isinstance(part.func, ast.Name)
        }

    @cached_property
    def code(self) -> bytes | Broken:
        if self.node is None:
            assert self.broken
            return self.broken
        try:
            module = ast.Module([self._without_unused_imports(self.node)], [])
            # Annotations are never evaluated, so one that names a missing library costs nothing.
            flags = __future__.annotations.compiler_flag
            with warnings.catch_warnings(action="ignore"):
                code = compile(module, SOURCE_PREFIX + self.cell.place, "exec", flags, True)
            return marshal.dumps(code)
        except PARSE_ERRORS as error:
            return as_broken(error, self.source, self.node.lineno)

    def _without_unused_imports(self, node: ast.stmt) -> ast.stmt:
        if isinstance(node, ast.FunctionDef) and "import " in self.source:
            used = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
            for i, part in enumerate(node.body):
                if isinstance(part, _IMPORTS):
                    part.names = [alias for alias in part.names if _bound(alias) in used]
                    node.body[i] = part if part.names else ast.copy_location(ast.Pass(), part)
        return node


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
    if in_notebook and any(statement.broken for statement in found):
        for statement in found:
            statement.tentative = True
    return found


def _lost_indent(before: Statement, item: Parsed | Broken) -> Broken | None:
    """If a line at the margin has cut a function short: say so, and not that it returned None."""
    if not isinstance(before.node, ast.FunctionDef) or isinstance(before.node.body[-1], ast.Return):
        return None
    names, source = [*before.binds], f"{before.source}\n{item.source}"
    if isinstance(item, Parsed):
        is_return = isinstance(item.node, ast.Return)
        return (
            Broken(names, item.node.lineno, "'return' outside function", source)
            if is_return
            else None
        )
    if "def " not in item.source and _INDENTED_RETURN.search(item.source):
        return Broken(names, item.line, item.message, source)
    return None


def _expand(
    cell: Cell, item: Parsed, in_notebook: bool, allowance: Allowance
) -> Iterator[Statement]:
    node = item.node
    match node:
        case ast.If() if _MAIN_GUARD.match(item.source):
            for part in node.body:
                for statement in _expand(cell, _alone(part), in_notebook, allowance):
                    statement.tentative = not in_notebook
                    yield statement
        case ast.Import():  # one by one, so that a missing library fails alone
            for alias in node.names:
                single = ast.copy_location(ast.Import([alias]), node)
                yield Statement(cell, item.source, single, binds={_bound(alias)})
        case ast.ImportFrom():
            for alias in node.names if node.module != "__future__" else ():
                one = ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node)
                yield Statement(cell, item.source, one, binds={_bound(alias)})
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic"),
                [ast.Constant(str(magic)), _, ast.Constant(str(code))],
            )
        ):  # how nbconvert exports a `%%time` cell
            for statement in statements_of(cell, f"%%{magic}\n{code}", in_notebook, allowance):
                for inner in ast.walk(statement.node) if statement.node else ():
                    ast.copy_location(inner, node)
                yield statement
        case ast.Delete(targets) if any(isinstance(target, ast.Name) for target in targets):
            pass
        case _ if task := _checked_task(node):
            yield Statement(cell, item.source, checked_task=task)
        case _:
            # A library that the student has and we lack must not take other imports with it.
            for part in node.body if isinstance(node, ast.Try) else ():
                if isinstance(part, _IMPORTS):
                    yield from _expand(cell, _alone(part), in_notebook, allowance)
            yield _analyse(cell, item)


def _alone(node: ast.stmt) -> Parsed:
    return Parsed(node, ast.unparse(node))


def _checked_task(node: ast.stmt) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(task)) | ast.Name(task), *_])):
            return task
    return None


def _analyse(cell: Cell, item: Parsed) -> Statement:
    statement = Statement(cell, item.source, item.node)
    if (
        isinstance(item.node, ast.FunctionDef)
        and statement.is_stub
        and "NotImplemented" in item.source
    ):
        statement.binds.add(item.node.name)
        return statement
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(item.source, "", "exec")
    except PARSE_ERRORS as error:
        broken = as_broken(error, item.source, item.node.lineno, offset=item.node.lineno - 1)
        return Statement(cell, item.source, broken=broken, binds=set(broken.names))
    for symbol in table.get_symbols():
        if symbol.is_assigned() or symbol.is_imported():
            statement.binds.add(symbol.get_name())
        if symbol.is_referenced():
            statement.uses_now.add(symbol.get_name())
    scopes = table.get_children()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        for symbol in scope.get_symbols():
            if symbol.is_global():
                statement.uses_later.add(symbol.get_name())
                if symbol.is_assigned():
                    statement.global_writes.add(symbol.get_name())
    if "for" in item.source and not statement.is_definition:
        _forget_comprehension_variables(statement, item.node)
    if isinstance(item.node, ast.AugAssign) or getattr(item.node, "value", True) is None:
        statement.binds.clear()  # `x += 1` fills x, and `x: int` does nothing
        statement.uses_now |= statement.effects[0]
    elif not statement.always_binds:
        statement.uses_now -= _assigned_before_use(item.node)
    return statement


def _forget_comprehension_variables(statement: Statement, node: ast.stmt) -> None:
    """From Python 3.12 the symbol table lists them among the statement's own names."""
    variables, stored, loaded = set[str](), set[str](), set[str]()
    outside: dict[ast.AST, set[str]] = {}  # a first iterable is read outside its comprehension
    pending: list[tuple[ast.AST, set[str]]] = [(node, set())]
    while pending:
        part, local = pending.pop()
        local = outside.get(part, local)
        if isinstance(part, ast.Name) and part.id not in local:
            (loaded if isinstance(part.ctx, ast.Load) else stored).add(part.id)
        elif isinstance(part, ast.ListComp | ast.SetComp | ast.DictComp):
            outside[part.generators[0].iter] = local
            targets = [name for loop in part.generators for name in ast.walk(loop.target)]
            local = local | {name.id for name in targets if isinstance(name, ast.Name)}
            variables |= local
        pending += [(child, local) for child in ast.iter_child_nodes(part)]
    statement.binds -= variables - stored
    statement.uses_now -= variables - loaded


def _assigned_before_use(node: ast.stmt) -> set[str]:
    """A loop's own variables, which owe nothing to an experiment that uses the same names."""
    first_use_is_store: dict[str, bool] = {}
    pending: list[ast.AST] = [node]
    while pending:
        part = pending.pop()
        if isinstance(part, ast.Name):
            first_use_is_store.setdefault(part.id, isinstance(part.ctx, ast.Store))
        elif isinstance(part, ast.Assign):
            pending += [*part.targets, part.value]
        elif isinstance(part, ast.AugAssign):
            first_use_is_store.setdefault(_root(part.target), False)
            pending += [part.target, part.value]
        else:
            pending += reversed([*ast.iter_child_nodes(part)])
    return {name for name, stored in first_use_is_store.items() if stored}


def _root(node: ast.AST) -> str:
    """The `a` of `a.b[c].d()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]
