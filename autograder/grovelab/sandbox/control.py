"""What a zygote tells the process that started it, one report to a packet."""

import socket

import msgspec
from msgspec import Struct


class Ready(Struct, tag=True):
    """The self-test has passed."""


class CannotConfine(Struct, tag=True):
    cause: str


class Started(Struct, tag=True):
    pid: int


class Ended(Struct, tag=True):
    status: int


Report = Ready | CannotConfine | Started | Ended
_DECODER: msgspec.msgpack.Decoder[Report] = msgspec.msgpack.Decoder(Report)


def send(channel: socket.socket, report: Report) -> None:
    channel.send(msgspec.msgpack.encode(report))


def receive(channel: socket.socket) -> Report:
    if packet := channel.recv(2**16):
        return _DECODER.decode(packet)
    raise ConnectionError("The process that starts workers has died.")
