"""An unconfined worker, started as a program of its own so that it works on any system."""

import os

import psutil

from grovelab import frames
from grovelab.sandbox import runtime
from grovelab.sandbox.resources import limit_this_process

if __name__ == "__main__":
    requests, replies = frames.take_standard_streams()
    limit_this_process(psutil.Process().memory_info().vms)
    frames.send(replies, str(os.getpid()).encode())
    frames.send(replies, b"")
    runtime.serve(requests, replies)
