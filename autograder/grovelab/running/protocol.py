"""What a judge process replies. It is sent one `Setup`, and then one `Job` after another."""

from msgspec import Struct, field

from grovelab.results import Result


class Graded(Struct, tag=True):
    result: Result
    notebook: bytes | None = None
    """The autograded notebook, if the setup wants one."""
    written: dict[str, str | None] = field(default_factory=dict)
    """Per question, a digest of the answer; "" if there is none; None if it may be elsewhere."""
    answers: dict[str, str] = field(default_factory=dict)
    """Per graded cell, a digest of what a marker would read. Empty if nothing could be read."""


class Refusal(Struct, tag=True):
    """The judge can grade nobody, and has ended."""

    message: str
    is_the_graders_fault: bool
