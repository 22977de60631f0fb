"""Tells the wheel which course goes with it: a version and a digest, and none of its text."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RecordEdition(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # reads the checkout itself
            return
        sys.path.insert(0, str(Path(self.root, "autograder")))
        from grovelab.course.layout import WHEEL_EDITION, Course, checkout_edition

        self._folder = tempfile.TemporaryDirectory()
        record = Path(self._folder.name, WHEEL_EDITION.name)
        record.write_bytes(checkout_edition(Course(Path(self.root))).encode())
        build_data["force_include"][str(record)] = f"grovelab/{record.name}"
