"""Making a course: generating notebooks, laying out a copy, proving the graders."""
