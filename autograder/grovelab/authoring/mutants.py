"""Mechanical one-token changes to a reference function."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from typing import Any

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_PAIRS = "min:max minimum:maximum argmin:argmax any:all sum:mean left:right"
_NAMES = {a: b for pair in _PAIRS.split() for a, b in (pair.split(":"), pair.split(":")[::-1])}


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """Each mutant's description, which is the line that it changed to, and its source."""
    function = ast.parse(source)
    lines = ast.unparse(function).split("\n")
    seen: Counter[str] = Counter()
    annotations = {
        part
        for node in ast.walk(function)
        if (annotation := getattr(node, "annotation", getattr(node, "returns", None)))
        for part in ast.walk(annotation)
    }
    for position, node in enumerate(ast.walk(function)):
        for field, value in () if node in annotations else _changes(node):
            mutant = copy.deepcopy(function)
            setattr([*ast.walk(mutant)][position], field, value)
            text = ast.unparse(mutant)
            line = next(b for a, b in zip(lines, text.split("\n"), strict=True) if a != b).strip()
            seen[line] += 1
            yield line if seen[line] == 1 else f"{line} ({seen[line]})", text


def _changes(node: ast.AST) -> Iterator[tuple[str, Any]]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (("op", other()) for other in _OPERATORS.get(type(op), ()))
        case ast.Compare(ops=ops):
            for i, comparison in enumerate(ops):
                for other in _OPERATORS.get(type(comparison), ()):
                    yield "ops", [*ops[:i], other(), *ops[i + 1 :]]
        case ast.UnaryOp(op=ast.USub() | ast.Invert() | ast.Not()):
            yield "operand", copy.deepcopy(node)  # twice is not at all
        case ast.Constant(bool(value)):
            yield "value", not value
        case ast.Constant(int(value) | float(value)):
            is_tolerance = 0 < value < 1e-3
            others = (0.0, value * 1e4) if is_tolerance else (value + 1, value - 1)
            yield from (("value", other) for other in others)
        case ast.Attribute(attr=name) if name in _NAMES:
            yield "attr", _NAMES[name]
        case ast.Call(func=ast.Name(name)) if name in ("min", "max", "any", "all"):
            yield "func", ast.Name(_NAMES[name], ast.Load())
