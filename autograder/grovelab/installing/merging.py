"""Merges the instructor's edit of one file with a new edition's, by `git merge-file`."""

import ast
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from grovelab.errors import GrovelabError

_BOTH_ADDED_HERE = re.compile(
    rb"^<{7} yours\n((?:(?!\|{7} before\n).*\n)*)\|{7} before\n={7}\n((?:.*\n)*?)>{7} new\n",
    re.MULTILINE,
)
_MARKER = re.compile(rb"^<{7} yours$", re.MULTILINE)


class Merge(NamedTuple):
    content: bytes
    """If it is not clean, what a person needs in order to finish it."""
    is_clean: bool


def merge(name: str, before: bytes, yours: bytes, new: bytes) -> Merge:
    if b"\0" in before + yours + new:
        return Merge(new, is_clean=False)
    merged = _merge_file(name, {"yours": yours, "before": before, "new": new})
    if before and name.endswith((".py", ".md")):
        merged = _BOTH_ADDED_HERE.sub(_keep_both, merged)
    is_broken = name.endswith(".py") and _is_sound(yours) and not _is_sound(merged)
    return Merge(merged, is_clean=not (_MARKER.search(merged) or is_broken))


def _merge_file(name: str, versions: dict[str, bytes]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for label, content in versions.items():
            Path(folder, label).write_bytes(content)
        command = ["git", "merge-file", "--stdout", "--diff3", *versions]
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True)
        except FileNotFoundError:
            raise GrovelabError(f"Merging your edit of {name} needs git. Install it.") from None
    if not 0 <= done.returncode < 128:  # below that, it counts the conflicts
        cause = " ".join(done.stderr.decode(errors="replace").split())
        raise GrovelabError(f"git could not merge your edit of {name}: {cause}")
    return done.stdout


def _keep_both(conflict: re.Match[bytes]) -> bytes:
    """Functions or paragraphs added at one place, most often the end, do not clash."""
    yours, new = conflict.groups()
    if all(map(_stands_alone, (yours, new))):
        return yours + new
    return conflict[0]


def _stands_alone(lines: bytes) -> bool:
    is_set_apart = lines.startswith(b"\n") or lines.endswith(b"\n\n")
    return is_set_apart and not lines.lstrip(b"\n").startswith((b" ", b"\t"))


def _is_sound(python: bytes) -> bool:
    """Whether it parses, and no function hides another of the same name."""
    try:
        statements = ast.parse(python).body
    except SyntaxError, ValueError:
        return False
    names = [statement.name for statement in statements if isinstance(statement, ast.FunctionDef)]
    return len(names) == len(set(names))
