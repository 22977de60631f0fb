"""Errors whose message is meant for the user."""


class GrovelabError(Exception):
    """Something that the instructor can put right. Shown without a traceback."""


class Unreadable(Exception):
    """A submission that holds nothing to grade. The cause has a stable `id` and a message."""

    def __init__(self, id: str, message: str) -> None:
        super().__init__(message)
        self.id = id


class CannotGrade(GrovelabError):
    """The graders do not load, or the reference fails them here. Nobody is marked."""


class NoConfinement(GrovelabError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Students' code cannot be confined here ({cause}), so it was not run. Either grade on "
            "Linux 5.13 or later with Landlock and libseccomp (Ubuntu 22.04 and Debian 12 have "
            "both; a virtual machine will do), or, if you trust the code or the machine is "
            "disposable, pass --unconfined to grovelab or pytest, or set "
            "c.Grovelab.unconfined = True in nbgrader_config.py."
        )
