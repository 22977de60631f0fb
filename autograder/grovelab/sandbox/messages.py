"""What a worker is asked, and what it replies."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct, field

from grovelab import limits
from grovelab.sandbox.wire import from_plain, to_plain

SOURCE_PREFIX = "<submitted>"
"""Leads the file name of students' code, to tell its frames from a library's."""


class Returned(Struct, tag=True, array_like=True):
    value: Any
    changed: int | None = None
    """The position of an argument that the call changed."""


class Raised(Struct, tag=True, array_like=True):
    kind: str
    message: str
    file: str = ""
    line: int = 0
    function: str = ""


class Stopped(Struct, tag=True, array_like=True):
    """The call ran into a limit, or its process died."""

    reason: str


Reply = Returned | Raised | Stopped


class Step(Struct, array_like=True):
    """One top-level statement, compiled and marshalled."""

    code: bytes
    binds: list[str]


class Program(Struct, array_like=True):
    steps: list[Step]
    tasks: list[str] = field(default_factory=list)
    """Names that an experiment's variable must not take from their function."""
    broken: dict[str, Raised] = field(default_factory=dict)
    """Names whose definition does not parse."""
    stand_ins: Step | None = None
    """Reference functions that replace the student's."""
    modules: "dict[str, Program]" = field(default_factory=dict)
    """The student's own scripts that it imports."""


class Request(Struct, array_like=True):
    program: Program | None
    """None: the one loaded last."""
    task: str
    calls: list[bytes]


encode = msgspec.msgpack.Encoder().encode
decode_plain = msgspec.msgpack.Decoder().decode
decode_request = msgspec.msgpack.Decoder(Request).decode
_decode_reply = msgspec.msgpack.Decoder(Reply).decode

OUT_OF_MEMORY_REASON = f"needed more memory than the limit of {limits.MEMORY_BYTES // limits.MB} MB"
OUT_OF_MEMORY = encode(Stopped(OUT_OF_MEMORY_REASON))


def encode_call(args: Sequence[Any], kwargs: Mapping[str, Any]) -> bytes:
    values = [to_plain(value, as_argument=True) for value in (*args, *kwargs.values())]
    return encode([values, list(kwargs)])


def decode_call(call: bytes, functions: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    plains, keywords = decode_plain(call)
    return split_arguments([from_plain(plain, functions) for plain in plains], keywords)


def split_arguments(values: list[Any], keywords: list[str]) -> tuple[list[Any], dict[str, Any]]:
    positional = len(values) - len(keywords)
    return values[:positional], dict(zip(keywords, values[positional:], strict=True))


def decode_reply(payload: bytes) -> Reply:
    """Any bytes at all give a reply: the student's code can write what it likes to the pipe."""
    try:
        reply: Reply = _decode_reply(payload)
        if isinstance(reply, Returned):
            reply.value = from_plain(reply.value)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError, MemoryError):
        return Stopped("sent back something that is not a result")
    return reply
