"""The reference's functions, to take the place of a student's, so that one mistake costs once."""

import dataclasses
import marshal
from functools import cache

import msgspec

from grovelab.course.reference import Reference
from grovelab.sandbox.replay import Program


def compiled(source: str) -> bytes:
    """Reference code, ready for a worker."""
    return marshal.dumps(compile(source, "<reference>", "exec"))


def without_stand_ins(program: Program) -> Program:
    return _with(program, (), b"")


class StandIns:
    def __init__(self, reference: Reference) -> None:
        self.tasks = list(reference.functions)
        """In the reference's order."""
        self._code_for = cache(lambda names: compiled(reference.excerpt(names)))
        self._needed_by = cache(reference.needed_by)

    def put_into(self, program: Program, names: list[str]) -> Program:
        return _with(program, tuple(names), self._code_for(tuple(names)))

    def calls(self, task: str, other: str) -> bool:
        """If so, a worker that holds the reference for `task` holds that for `other` too."""
        return other in self._needed_by(task)


def _with(program: Program, stand_ins: tuple[str, ...], reference: bytes) -> Program:
    begin = msgspec.structs.replace(program.begin, stand_ins=stand_ins, reference=reference)
    return dataclasses.replace(program, begin=begin)
