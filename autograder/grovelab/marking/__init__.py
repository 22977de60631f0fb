"""Marking written answers by question: on a page in Jupyter, or on a sheet."""
