"""The nbgrader ids of a lesson's cells. Each is a prefix, then a task's or a question's name."""

import hashlib
from typing import Any

ANSWER_PREFIX = "answer-"
CHECK_PREFIX = "check-"
GIVEN_PREFIX = "given-"
PROMPT_PREFIX = "prompt-"
QUESTION_PREFIX = "question-"


def content_id(text: str) -> str:
    """The id of a cell that has no role in nbgrader."""
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def nbgrader_metadata(cell: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = cell["metadata"].get("nbgrader", {})
    return found


def task_points(notebook: dict[str, Any]) -> dict[str, float]:
    """The tasks of a master or released notebook, in order, with their points."""
    return {
        metadata["grade_id"].removeprefix(CHECK_PREFIX): float(metadata["points"])
        for metadata in map(nbgrader_metadata, notebook["cells"])
        if metadata.get("grade") and metadata["grade_id"].startswith(CHECK_PREFIX)
    }
