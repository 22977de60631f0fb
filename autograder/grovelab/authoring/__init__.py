"""Changing a course: generating its notebooks, and proving its graders."""
