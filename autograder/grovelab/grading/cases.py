"""One call to a task, with the reference's answer, and the verdict on anyone else's."""

import inspect
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from grovekit.compare import Mismatch, is_equal, require_equal
from grovekit.literal import call_text
from grovelab.checks import Call, Verify
from grovelab.sandbox import messages
from grovelab.sandbox.messages import Raised, Reply, Returned, Stopped
from grovelab.sandbox.runtime import invoke


class Case:
    """Made once for a batch."""

    def __init__(
        self, task: str, call: Call, verify: Verify | None, reference: Mapping[str, Any]
    ) -> None:
        self.task, self.call = task, call
        self._verify = call.verify or verify
        self._reference = reference
        self.request = messages.encode_call(call.args, call.kwargs)
        self.functions = {v.__name__ for v in (*call.args, *call.kwargs.values()) if callable(v)}
        with np.errstate(all="ignore"):
            self._reference_reply = invoke(reference, {}, task, self.request)
        reply = messages.decode_reply(self._reference_reply)
        self.expected = reply.value if isinstance(reply, Returned) else None
        # Holds the reference itself to the lectures' figures.
        if (why := self._fault(reply)) is not None:
            raise RuntimeError(f"The reference fails {self.text[:300]}: {why or reply}")

    @cached_property
    def text(self) -> str:
        return self.call.text or call_text(self.task, self.call.args, self.call.kwargs)

    def judge(self, payload: bytes) -> "Trial":
        if payload == self._reference_reply:
            return Trial(self, payload, None)
        return Trial(self, payload, self._fault(messages.decode_reply(payload)))

    def _fault(self, reply: Reply) -> str | None:
        if not isinstance(reply, Returned):
            return ""
        try:
            if self._verify is None:
                require_equal(reply.value, self.expected)
            else:
                # Decoded afresh, so that a generator is in its first state.
                args, kwargs = messages.decode_call(self.request, self._reference)
                with np.errstate(all="ignore"):
                    self._verify(reply.value, self.expected, *args, **kwargs)
        except Mismatch as mismatch:
            return str(mismatch)
        if reply.changed is not None:
            parameters = [*inspect.signature(self._reference[self.task]).parameters]
            names = [*parameters[: len(self.call.args)], *self.call.kwargs]
            return f"it changed its argument `{names[reply.changed % len(names)]}`; work on a copy"
        return None


class Trial:
    """What one program did on one case."""

    def __init__(self, case: Case, payload: bytes, why: str | None) -> None:
        self.case, self.payload, self.why = case, payload, why

    @property
    def failed(self) -> bool:
        return self.why is not None

    @cached_property
    def reply(self) -> Reply:
        return messages.decode_reply(self.payload)

    def went_wrong_like(self, other: "Trial") -> bool:
        match self.reply, other.reply:
            case Returned() as mine, Returned() as theirs:
                return mine.changed == theirs.changed and is_equal(mine.value, theirs.value)
            case Raised() as mine, Raised() as theirs:
                return mine.kind == theirs.kind
            case Stopped() as mine, Stopped() as theirs:
                return mine.reason == theirs.reason
        return False
