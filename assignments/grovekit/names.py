"""The global names that a statement binds and uses, for the public checks and the grader alike."""

import ast
import symtable
import warnings


def bound_by(source: str) -> set[str]:
    return {s.get_name() for s in _globals(_table(source)) if s.is_assigned() or s.is_imported()}


def used_by(source: str) -> set[str]:
    """In its functions' bodies too."""
    top = _table(source)
    names = {symbol.get_name() for symbol in _globals(top) if symbol.is_referenced()}
    scopes = top.get_children()
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        names.update(symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
    return names


def imported_as(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _table(source: str) -> symtable.SymbolTable:
    with warnings.catch_warnings(action="ignore"):
        return symtable.symtable(source, "", "exec")


def _globals(top: symtable.SymbolTable) -> list[symtable.Symbol]:
    """Python lists a comprehension's own variables among these, and says which since 3.14."""
    return [s for s in top.get_symbols() if not (hasattr(s, "is_comp_iter") and s.is_comp_iter())]
