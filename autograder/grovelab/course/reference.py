"""The text of a reference solution, function by function."""

import ast
from pathlib import Path
from typing import NamedTuple


class Reference(NamedTuple):
    imports: str
    functions: dict[str, str]

    @classmethod
    def read(cls, path: Path) -> "Reference":
        text = path.read_text("utf-8-sig")
        lines = text.split("\n")
        imports, functions = [], {}
        for node in ast.parse(text, str(path)).body:
            source = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            if isinstance(node, ast.FunctionDef):
                functions[node.name] = source
            elif isinstance(node, ast.Import | ast.ImportFrom):
                imports.append(source)
        return cls("\n".join(imports), functions)

    def module(self, **replaced: str) -> str:
        """The whole solution, with some functions' text `replaced`."""
        return "\n\n\n".join([self.imports, *(self.functions | replaced).values()]) + "\n"
