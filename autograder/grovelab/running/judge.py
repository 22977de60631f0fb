"""A judge process: loads one assignment's graders, then grades job after job."""

import contextlib
import gc
import os
import sys
from collections.abc import Iterator
from typing import IO

import msgspec

from grovelab import frames
from grovelab.errors import CannotGrade, GrovelabError
from grovelab.grading.jobs import Job, Setup
from grovelab.running.protocol import Graded, Refusal
from grovelab.sandbox.launch import start_launcher


def serve(setup: Setup, jobs: Iterator[Job]) -> Iterator[Graded]:
    launcher = start_launcher(setup.course.kit, setup.confined)
    # Imported only now: the kit must be the course's own copy, and the launcher warms up meanwhile.
    sys.path[:0] = setup.course.import_paths
    from grovelab.autograded.answers import answer_digests
    from grovelab.autograded.notebook import autograded_notebook, written_in_place
    from grovelab.grading.grader import Grader
    from grovelab.sandbox.workers import Sandbox

    with contextlib.closing(Sandbox(launcher)) as sandbox:
        grader, proven = Grader(setup, sandbox), set()
        launcher.wait_until_ready()
        gc.freeze()  # all that is loaded stays to the end, so collections need not look at it
        for job in jobs:
            if job.seed not in proven:
                grader.prove(job.seed)
                proven.add(job.seed)
            result, submission, written, _ = grader.grade(job)
            if setup.wants_notebooks:
                notebook = autograded_notebook(setup.released, submission, written, result)
                answers = answer_digests(submission, written, setup.points, job.digests)
                yield Graded(result, notebook, written_in_place(written), answers)
            else:
                yield Graded(result)


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    def reply(message: Graded | Refusal) -> None:
        frames.send(replies, msgspec.msgpack.encode(message))

    setup = msgspec.msgpack.decode(frames.receive(requests), type=Setup)
    frames_received = iter(lambda: frames.receive(requests), None)
    jobs = (msgspec.msgpack.decode(frame, type=Job) for frame in frames_received)
    try:
        for graded in serve(setup, jobs):
            reply(graded)
    except GrovelabError as error:
        reply(Refusal(str(error), isinstance(error, CannotGrade)))


if __name__ == "__main__":
    with contextlib.suppress(EOFError, BrokenPipeError):  # whoever started us has finished
        main(*frames.take_standard_streams())
    os._exit(0)  # tearing the interpreter down would only keep them waiting
