"""What a worker is asked, and what it replies."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from grovelab.results import Cause
from grovelab.sandbox.wire import from_plain, to_plain

SOURCE_PREFIX = "<submitted>"
"""Leads the file name of students' code, to tell its frames from a library's."""

MAIN = "__main__"
"""The module in which a notebook's own statements run."""

TOKEN_BYTES = 4
"""Each request starts with random bytes, which its replies repeat. A stray write lacks them."""


class Returned(Struct, tag=True, array_like=True):
    value: Any
    changed: int | None = None
    """The position of an argument that the call changed."""
    changed_to: Any = None
    draws: str = ""
    """The state in which the call left its generator, if it `counts_draws`."""


class Raised(Struct, tag=True, array_like=True):
    kind: str
    message: str
    file: str = ""
    line: int = 0
    function: str = ""
    missing_name: str = ""
    """Of a `NameError`."""
    is_from_confinement: bool = False
    """Whether it concerns a library, a file or an input, which the student may have had."""


class Stopped(Struct, tag=True, array_like=True):
    """The call ran into a limit, or its process died."""

    cause: Cause


Reply = Returned | Raised | Stopped


class Begin(Struct, tag=True, array_like=True, frozen=True):
    """Start a new, empty namespace."""

    modules: tuple[str, ...] = ()
    """The student's own scripts and folders, which may be imported."""
    broken: tuple[tuple[str, Raised], ...] = ()
    """Names whose definition does not parse, each with its error."""
    is_repaired: bool = False
    """If so, a statement that raises leaves the names that it binds as they were."""
    kept_functions: tuple[str, ...] = ()
    """Functions that are put back if a statement uses their name for a variable."""
    stand_ins: tuple[str, ...] = ()
    """Functions that are taken from `reference`, whatever the student defines."""
    reference: bytes = b""


class Execute(Struct, tag=True, array_like=True):
    """Run one top-level statement, which is compiled and marshalled."""

    code: bytes
    binds: tuple[str, ...] = ()
    module: str = MAIN


class CallTask(Struct, tag=True, array_like=True):
    """Call a function once for each encoded set of arguments, and reply to each."""

    task: str
    calls: list[bytes]


Request = Begin | Execute | CallTask

encode = msgspec.msgpack.Encoder().encode
decode_plain = msgspec.msgpack.Decoder().decode
decode_request = msgspec.msgpack.Decoder(Request).decode
_decode_reply = msgspec.msgpack.Decoder(Reply).decode

DONE = encode(Returned(None))
OUT_OF_MEMORY = encode(Stopped(Cause.OUT_OF_MEMORY))
NOT_RUN = encode(Stopped(Cause.NOT_RUN))


def encode_call(
    args: Sequence[Any], kwargs: Mapping[str, Any], counts_draws: bool = False
) -> bytes:
    values = [to_plain(value, from_grader=True) for value in (*args, *kwargs.values())]
    return encode([values, list(kwargs), counts_draws])


def decode_call(call: bytes, names: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    plains, keywords, _ = decode_plain(call)
    return split_arguments([from_plain(plain, names) for plain in plains], keywords)


def split_arguments(values: list[Any], keywords: list[str]) -> tuple[list[Any], dict[str, Any]]:
    positional = len(values) - len(keywords)
    return values[:positional], dict(zip(keywords, values[positional:], strict=True))


def decode_reply(payload: bytes) -> Reply:
    """Any bytes at all give a reply: the student's code can write what it likes to the pipe."""
    try:
        reply: Reply = _decode_reply(payload)
        if isinstance(reply, Returned):
            reply.value, reply.changed_to = from_plain(reply.value), from_plain(reply.changed_to)
    except ValueError, TypeError, LookupError, OverflowError, RecursionError, MemoryError:
        return Stopped(Cause.GARBLED_REPLY)
    return reply
