"""Puts the course's files inside the wheel, without caches or a course's secret seed."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COURSE = (
    "assignments/**/*",
    "autograder/conftest.py",
    "autograder/pytest.ini",
    "autograder/graders/**/*",
    "solutions/*.py",
    "source/hw*.md",
    "source/hw*/*.ipynb",
)


class BundleCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # reads the checkout itself
            return
        for pattern in COURSE:
            for path in Path(self.root).glob(pattern):
                name = path.relative_to(self.root)
                if path.is_file() and not any(
                    p.startswith((".", "__pycache__")) for p in name.parts
                ):
                    build_data["force_include"][str(path)] = f"grovelab/bundled/{name.as_posix()}"
