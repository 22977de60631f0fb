"""Finds what is wrong with a function by watching it. It needs no right answer's code.

Each finding states what was seen, so it holds for any task. The public checks and the hidden
graders both use them.
"""
