"""Puts the course's files inside the wheel, without caches or a course's secret seed."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # reads the checkout itself
            return
        sys.path.insert(0, str(Path(self.root, "autograder")))
        from grovelab.course.layout import Course

        # Copies, because Hatch packs a file once, and the kit is also a package of its own.
        self._copies = tempfile.TemporaryDirectory()
        for path in Course(Path(self.root)).files():
            copy = self._copies.name / path.relative_to(self.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        build_data["force_include"][self._copies.name] = "grovelab/bundled"
