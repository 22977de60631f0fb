"""Messages over a pipe: a length, then that many bytes."""

import os
from typing import IO


class FrameTooLong(Exception):
    pass


def send(pipe: IO[bytes], *parts: bytes) -> None:
    """One message. It may come in `parts`, which saves copying a large one to join them."""
    pipe.writelines([sum(map(len, parts)).to_bytes(4, "little"), *parts])
    pipe.flush()


def receive(pipe: IO[bytes], limit: int = 2**32) -> bytes:
    """The next message. Raises `EOFError` if the other end has gone."""
    header = pipe.read(4)
    length = int.from_bytes(header, "little")
    if length > limit:
        raise FrameTooLong
    payload = pipe.read(length)
    if len(header) < 4 or len(payload) < length:
        raise EOFError
    return payload


def take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Standard input and output as private pipes, so that a stray print cannot corrupt them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    os.close(nothing)
    return pipes
