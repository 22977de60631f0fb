"""The hidden graders: per assignment, its checks, known mistakes and other right solutions."""
