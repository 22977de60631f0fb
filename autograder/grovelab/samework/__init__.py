"""Finds submissions that hold the same work. It is evidence for a person, and moves no mark."""
