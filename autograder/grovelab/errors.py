"""Errors whose message is meant for the user."""


class GrovelabError(Exception):
    """Something that the instructor can put right. Shown without a traceback."""


class Unreadable(Exception):
    """A submission that holds nothing to grade. The message gives the cause."""
