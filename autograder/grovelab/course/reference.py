"""The text of a reference solution, statement by statement."""

import ast
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from grovelab.course.layout import read_source
from grovelab.errors import CannotGrade

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"


class _Part(NamedTuple):
    node: ast.stmt
    source: str

    @property
    def name(self) -> str:
        """Of a function or class. Empty for any other statement."""
        return getattr(self.node, "name", "")

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    def mentions(self) -> set[str]:
        return {part.id for part in ast.walk(self.node) if isinstance(part, ast.Name)}


class Reference:
    def __init__(self, path: Path) -> None:
        text = read_source(path)
        lines = text.split("\n")
        self._parts = []
        try:
            module = ast.parse(text, str(path))
        except SyntaxError as error:
            raise CannotGrade(f"{path}, line {error.lineno}: {error.msg}") from None
        for node in module.body:
            start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            self._parts.append(_Part(node, "\n".join(lines[start - 1 : node.end_lineno])))
        self.imports = "\n".join(part.source for part in self._parts if part.is_import)
        self.functions = {
            part.name: part.source
            for part in self._parts
            if isinstance(part.node, ast.FunctionDef) and BEGIN in part.source
        }
        """The tasks, in order. The solution may also have constants and helpers of its own."""

    def module(self, **replaced: str) -> str:
        """The whole solution, with some functions' text `replaced`."""
        return "\n\n\n".join(replaced.get(part.name, part.source) for part in self._parts) + "\n"

    def excerpt(self, tasks: Iterable[str]) -> str:
        """Only what `tasks` need, so that it gives no other task away."""
        kept = self._parts_for(tasks)
        return "\n".join(part.source for part in self._parts if part.is_import or part in kept)

    def needed_by(self, task: str) -> set[str]:
        """The functions in its excerpt."""
        return {part.name for part in self._parts_for([task])}

    def _parts_for(self, tasks: Iterable[str]) -> set[_Part]:
        wanted, kept = set(tasks), set[_Part]()
        variables = self.private_names() - {part.name for part in self._parts}

        def is_wanted(part: _Part) -> bool:
            return not wanted.isdisjoint({part.name} if part.name else part.mentions() & variables)

        while fresh := [part for part in self._parts if part not in kept and is_wanted(part)]:
            kept.update(fresh)
            wanted.update(*(part.mentions() for part in fresh))
        return kept

    def private_names(self) -> set[str]:
        """The solution's own constants and helpers, which students do not get."""
        names = {part.name for part in self._parts if part.name} - self.functions.keys()
        for part in self._parts:
            for node in () if part.name else ast.walk(part.node):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    names.add(node.id)
        return names
