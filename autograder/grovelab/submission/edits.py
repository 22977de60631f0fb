"""The small changes to a student's function that most often mend one."""

import ast
import contextlib
import copy
from collections.abc import Iterator
from difflib import SequenceMatcher
from enum import StrEnum, auto
from typing import Any, NamedTuple


class Kind(StrEnum):
    """What was wrong, if the edit mends it. They are tried in this order."""

    BOUNDARY = auto()
    NEEDLESS_CONDITION = auto()
    FALSY = auto()
    NEEDLESS_STEP = auto()
    TOLERANCE = auto()
    FUNCTION = auto()
    FLOW = auto()
    ARGUMENT_LEFT_OUT = auto()
    VARIABLE = auto()
    NEEDLESS_TERM = auto()
    OPERATOR = auto()
    CONSTANT = auto()
    OFF_BY_ONE = auto()


class Edit(NamedTuple):
    kind: Kind
    old: ast.expr | ast.stmt
    new: ast.expr | ast.stmt


def _both_ways(*pairs: tuple[type, type]) -> dict[type, type]:
    return dict(pairs) | {b: a for a, b in pairs}


_BOUNDARIES = _both_ways((ast.Lt, ast.LtE), (ast.Gt, ast.GtE))
_OPERATORS = _both_ways(
    (ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.And, ast.Or), (ast.BitAnd, ast.BitOr)
) | {ast.FloorDiv: ast.Div}
_STEPS = "abs astype ceil clip float32 floor int max maximum min minimum round set sorted unique"
_RELATIVES = (
    "min max|minimum maximum|argmin argmax|any all|mean median sum|log log2|int round ceil floor|"
    "float32 float64|uint8 int8 int64|left right|tree_thresholds boosting_thresholds unique"
)
_OTHER_NAMES = {name: group.split() for group in _RELATIVES.split("|") for name in group.split()}
_TOLERANCES = (0, 1e-12, 1e-10, 1e-6)


def edits(definition: ast.stmt) -> list[Edit]:
    parameters = [node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)]
    nodes = list(_run_parts(definition))
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    variables = list(dict.fromkeys(parameters + stored))
    return [
        Edit(kind, node, ast.fix_missing_locations(ast.copy_location(new, node)))
        for node in nodes
        for kind, new in (
            *_of_conditions(node),
            *_of_calls(node, parameters),
            *_of_arithmetic(node, parameters),
            *_of_names(node, variables),
            *_of_statements(node),
        )
    ]


Changes = Iterator[tuple[Kind, ast.expr | ast.stmt]]


def _run_parts(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    """Annotations, formatted text and tables of values are left out."""
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                if isinstance(child, ast.expr | ast.stmt):
                    yield child
                if not isinstance(child, ast.JoinedStr | ast.Dict):
                    yield from _run_parts(child)


def _of_conditions(node: ast.AST) -> Changes:
    match node:
        case ast.Compare(left, ops, comparators):
            for i, op in enumerate(ops):
                if other := _BOUNDARIES.get(type(op)):
                    yield Kind.BOUNDARY, _with(node, ops=[*ops[:i], other(), *ops[i + 1 :]])
                    for step in (ast.Add(), ast.Sub()) if len(ops) == 1 else ():
                        moved = ast.BinOp(comparators[0], step, ast.Constant(1))
                        yield Kind.OFF_BY_ONE, ast.Compare(left, ops, [moved])
        case ast.BoolOp(op, values):
            for i in range(len(values)):
                rest = values[:i] + values[i + 1 :]
                yield (
                    Kind.NEEDLESS_CONDITION,
                    _with(node, values=rest) if rest[1:] else _with(rest[0]),
                )
            yield Kind.OPERATOR, _with(node, op=_OPERATORS[type(op)]())
        case ast.UnaryOp(ast.Not(), ast.Name() | ast.Attribute() as value):
            yield Kind.FALSY, ast.Compare(value, [ast.Is()], [ast.Constant(None)])
        case ast.IfExp(_, body, orelse):
            yield from ((Kind.NEEDLESS_CONDITION, _with(side)) for side in (body, orelse))
        case ast.If(test) | ast.While(test) if isinstance(test, ast.Name | ast.Attribute):
            yield (
                Kind.FALSY,
                _with(node, test=ast.Compare(test, [ast.IsNot()], [ast.Constant(None)])),
            )


def _of_calls(node: ast.AST, parameters: list[str]) -> Changes:
    if not isinstance(node, ast.Call):
        return
    name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
    if name in _STEPS.split():
        operands = [getattr(node.func, "value", None), *node.args[:2]]
        for operand in operands:
            if operand and not isinstance(operand, ast.Starred | ast.Constant):
                yield Kind.NEEDLESS_STEP, _with(operand)
    if name == "isclose" and len(node.args) == 2:
        yield Kind.TOLERANCE, ast.Compare(node.args[0], [ast.Eq()], [node.args[1]])
    if isinstance(node.func, ast.Name) and len(node.args) > 2:
        passed = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
        for parameter in dict.fromkeys(p for p in parameters if p not in passed):
            keyword = ast.keyword(parameter, ast.Name(parameter, ast.Load()))
            yield Kind.ARGUMENT_LEFT_OUT, _with(node, keywords=[*node.keywords, keyword])
        for i, argument in enumerate(node.args):
            is_count = isinstance(argument, ast.Name) and "depth" in argument.id
            for step in (ast.Sub(), ast.Add()) if is_count else ():
                moved = ast.BinOp(argument, step, ast.Constant(1))
                yield (
                    Kind.OFF_BY_ONE,
                    _with(node, args=[*node.args[:i], moved, *node.args[i + 1 :]]),
                )


def _of_arithmetic(node: ast.AST, parameters: list[str]) -> Changes:
    match node:
        case ast.BinOp(left, op, right):
            for side in (left, right):
                if not isinstance(side, ast.Constant):
                    yield Kind.NEEDLESS_TERM, _with(side)
            if other := _OPERATORS.get(type(op)):
                yield Kind.OPERATOR, _with(node, op=other())
        case ast.Subscript(value, ast.Slice(), ast.Load()):
            yield Kind.NEEDLESS_STEP, _with(value)
        case ast.Constant(float(value)) if 0 < value <= 0.02:
            yield from ((Kind.TOLERANCE, ast.Constant(t)) for t in _TOLERANCES if t != value)
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            yield from ((Kind.CONSTANT, ast.Constant(value + step)) for step in (1, -1))
            yield Kind.CONSTANT, ast.Attribute(ast.Name("np", ast.Load()), "inf", ast.Load())
            # The settings come last among the parameters.
            for parameter in parameters[-3:] if value else ():
                yield Kind.CONSTANT, ast.Name(parameter, ast.Load())


def _of_names(node: ast.AST, variables: list[str]) -> Changes:
    match node:
        case ast.Name(name, ast.Load()) if name in variables:
            for other in variables:
                if other != name and SequenceMatcher(None, name, other).quick_ratio() >= 0.6:
                    yield Kind.VARIABLE, _with(node, id=other)
        case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
            field = "id" if isinstance(node, ast.Name) else "attr"
            for other in _OTHER_NAMES.get(name, ()):
                if other != name:
                    yield Kind.FUNCTION, _with(node, **{field: other})


def _of_statements(node: ast.AST) -> Changes:
    match node:
        case ast.If(orelse=[]):
            yield Kind.NEEDLESS_CONDITION, ast.Pass()
        case ast.If():
            yield Kind.NEEDLESS_CONDITION, _with(node, test=ast.Constant(False))
        case ast.Break() | ast.Return(None | ast.Constant(None)):
            yield Kind.FLOW, ast.Continue()
        case ast.Continue():
            yield Kind.FLOW, ast.Break()
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            if any(
                getattr(part, "id", None) == getattr(target, "id", "") for part in ast.walk(value)
            ):
                yield Kind.NEEDLESS_STEP, ast.Pass()
            elif isinstance(target, ast.Subscript):
                yield Kind.NEEDLESS_STEP, ast.Pass()
                yield Kind.OPERATOR, ast.AugAssign(target, ast.Add(), value)


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


@contextlib.contextmanager
def applied(edit: Edit, definition: ast.stmt) -> Iterator[None]:
    """The definition is changed in place for the block, since copying it costs more than a call."""
    for parent in ast.walk(definition):
        for field, value in ast.iter_fields(parent):
            is_list = isinstance(value, list) and edit.old in value
            if is_list or value is edit.old:
                new = [edit.new if v is edit.old else v for v in value] if is_list else edit.new
                setattr(parent, field, new)
                try:
                    yield
                finally:
                    setattr(parent, field, value)
                return
