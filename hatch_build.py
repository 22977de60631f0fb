"""Puts the course's files inside the wheel, without caches or a course's secret seed."""

import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # reads the checkout itself
            return
        sys.path.insert(0, str(Path(self.root, "autograder")))
        from grovelab.course import Course

        for path in Course(Path(self.root)).files():
            name = path.relative_to(self.root).as_posix()
            build_data["force_include"][str(path)] = f"grovelab/bundled/{name}"
