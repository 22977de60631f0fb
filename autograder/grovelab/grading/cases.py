"""One call to a task, with the reference's answer, and the verdict on anyone else's."""

import inspect
import traceback
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from grovekit.causes.comparisons import Comparison, item_names
from grovekit.compare import Finding, Mismatch, is_equal, require_equal
from grovekit.literal import call_text
from grovelab.checks import Call, Verify
from grovelab.errors import CannotGrade
from grovelab.sandbox import messages
from grovelab.sandbox.messages import Raised, Reply, Returned, Stopped
from grovelab.sandbox.runtime import invoke
from grovelab.sandbox.wire import CannotTravel, to_plain

# A result that is this close to the right one, as after rounding, is nearly right.
_NEARLY = 0.005
_SMALL_BYTES = 4000


class Case:
    """The reference is called once, here, for the whole class."""

    def __init__(
        self, task: str, call: Call, verify: Verify | None, reference: Mapping[str, Any]
    ) -> None:
        self.task, self.call = task, call
        self._verify = call.verify or verify
        self._reference = reference
        self.functions = {v.__name__ for v in (*call.args, *call.kwargs.values()) if callable(v)}
        """The tasks that are passed as arguments."""
        try:
            self.request = messages.encode_call(call.args, call.kwargs, call.counts_draws)
            with np.errstate(all="ignore"):
                self._reference_reply = invoke(reference, {}, task, self.request)
            reply = self._right_reply = messages.decode_reply(self._reference_reply)
            self.expected = reply.value if isinstance(reply, Returned) else None
            to_plain(self.expected, from_grader=True)
        except CannotTravel as kind:
            raise CannotGrade(
                f"{self._place()} takes or returns a {kind}, which cannot be compared. Use "
                "numbers, strings, arrays, lists, tuples and dicts, or a dataclass that is listed "
                "in RECORDS in grovekit/records.py."
            ) from None
        # The reference must pass `verify` too, which proves that it gives the lectures' figures.
        if (trial := self._judged(self._reference_reply, reply)).failed:
            raise CannotGrade(
                f"{self._place()} fails its own check {self.text[:300]}: {trial.mismatch or reply}"
            )

    @cached_property
    def text(self) -> str:
        return self.call.text or call_text(self.task, self.call.args, self.call.kwargs)

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """Those that are given, by the names that the reference has for them."""
        signature = inspect.signature(self._reference[self.task])
        return signature.bind(*self.call.args, **self.call.kwargs).arguments

    @cached_property
    def item_names(self) -> list[str]:
        return item_names(self._reference[self.task])

    def judge(self, payload: bytes) -> Trial:
        if payload == self._reference_reply:
            return Trial(self, payload, self._right_reply, failed=False)
        return self._judged(payload, messages.decode_reply(payload))

    def accepts(self, payload: bytes) -> bool:
        """For a call that the docstring may not allow, on which a rule may even raise."""
        try:
            return not self.judge(payload).failed
        except ArithmeticError, LookupError, TypeError, ValueError:
            return False

    def _judged(self, payload: bytes, reply: Reply) -> Trial:
        if not isinstance(reply, Returned):
            return Trial(self, payload, reply, failed=True)
        try:
            if self._verify is None:
                require_equal(reply.value, self.expected)
            else:
                # Decoded afresh, so that a generator is in its first state.
                args, kwargs = messages.decode_call(self.request, self._reference)
                with np.errstate(all="ignore"):
                    self._verify(reply.value, self.expected, *args, **kwargs)
            if self.call.counts_draws:
                self._require_same_draws(reply)
        except Mismatch as mismatch:
            return Trial(self, payload, reply, failed=True, mismatch=mismatch)
        return Trial(self, payload, reply, failed=reply.changed is not None)

    def _require_same_draws(self, reply: Returned) -> None:
        """A tie that falls another way may rightly lead to other draws."""
        right = self._right_reply
        is_same = isinstance(right, Returned) and reply.draws == right.draws
        if not is_same and is_equal(reply.value, self.expected):
            why = (
                "the result is right, but the generator is not left where the stated draws leave it"
            )
            raise Mismatch(why, finding=Finding("draws", "a draw is left out, or added"))

    def _place(self) -> str:
        code = inspect.unwrap(self._reference[self.task]).__code__
        return f"{code.co_filename}, line {code.co_firstlineno}: {self.task}"


class Trial:
    """What one program did on one case."""

    def __init__(
        self,
        case: Case,
        payload: bytes,
        reply: Reply,
        failed: bool,
        mismatch: Mismatch | None = None,
    ) -> None:
        self.case, self.payload, self.reply = case, payload, reply
        self.failed, self.mismatch = failed, mismatch
        # The lines that led to the mismatch identify the rule, and the part of the result.
        self._rule = mismatch and [line for _, line in traceback.walk_tb(mismatch.__traceback__)]

    @cached_property
    def comparison(self) -> Comparison:
        got = self.reply.value if isinstance(self.reply, Returned) else None
        return Comparison(
            self.case.arguments, self.case.expected, got, self.mismatch, self.case.item_names
        )

    @cached_property
    def is_nearly_right(self) -> bool:
        """Right, or right but for rounding or for changing an argument."""
        if not (self.failed and isinstance(self.reply, Returned)):
            return not self.failed
        return self.mismatch is None or is_equal(self.reply.value, self.case.expected, _NEARLY)

    @property
    def size(self) -> int:
        return len(self.case.request)

    @property
    def is_small(self) -> bool:
        """Whether the call is quick enough to make again and again."""
        return self.size <= _SMALL_BYTES

    @property
    def symptom(self) -> object:
        """The way in which it failed, without the details."""
        match self.reply:
            case Raised(kind=kind, line=line):
                return kind, line
            case Stopped(cause):
                return cause
        return self.failed, self.mismatch is None

    def gave_the_same_as(self, other: Trial) -> bool:
        if self.payload == other.payload:
            return True
        match self.reply, other.reply:
            case Returned() as mine, Returned() as theirs:
                return mine.changed == theirs.changed and is_equal(mine.value, theirs.value)
            case Raised() as mine, Raised() as theirs:
                return mine.kind == theirs.kind
            case Stopped() as mine, Stopped() as theirs:
                return mine.cause == theirs.cause
        return False

    def broke_the_same_rule_as(self, other: Trial) -> bool:
        """True of results with the same fault that differ elsewhere, as tied splits may."""
        if self.mismatch and other.mismatch:
            figures = self.mismatch.figures, other.mismatch.figures
            return self._rule == other._rule and is_equal(*figures)
        match self.reply, other.reply:
            case Returned(changed=int(mine)), Returned(changed=int(theirs)):
                return mine == theirs and self.mismatch is other.mismatch
        return False
