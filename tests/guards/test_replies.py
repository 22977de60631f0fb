"""A worker may send any bytes at all."""

import msgspec
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from grovekit import Ensemble, Node, Split
from grovekit.compare import is_equal
from grovekit.literal import brief
from grovelab.sandbox import messages
from grovelab.sandbox.messages import Raised, Returned, Stopped
from grovelab.sandbox.wire import to_plain

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
TAGS = "array object function generator list tuple Node Split Ensemble Fold <f8 <i8 ? O"
atoms = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.binary(max_size=16)
    | st.sampled_from(TAGS.split())
)
plain = st.recursive(
    atoms,
    lambda inner: (
        st.builds(
            lambda tag, parts: [tag, *parts],
            st.sampled_from(TAGS.split()),
            st.lists(inner, max_size=7),
        )
        | st.lists(inner, max_size=3)
    ),
    max_leaves=12,
)
TREE = Node(0.5, 1, 2.5, Node(0.0), Node(1.0), True)
VALUE = [Ensemble(0.5, 0.1, [TREE]), Split(1, 2.5, 0.25), np.eye(2), (None, True, 3)]
GOOD = messages.encode(Returned(to_plain(VALUE)))


def is_a_usable_reply(payload):
    reply = messages.decode_reply(payload)
    if isinstance(reply, Returned):
        brief(reply.value)
        for expected in (VALUE, *VALUE, TREE, 0.5):
            is_equal(reply.value, expected)
    return isinstance(reply, Returned | Raised | Stopped)


def test_a_result_survives_the_trip():
    assert is_equal(messages.decode_reply(GOOD).value, VALUE)


@seeded
@given(st.binary(max_size=64))
def test_any_bytes(payload):
    assert is_a_usable_reply(payload)


@seeded
@given(plain)
def test_any_structure(value):
    assert is_a_usable_reply(msgspec.msgpack.encode(["Returned", value]))


@seeded
@given(st.integers(0, len(GOOD)), st.integers(0, 3), st.binary(max_size=3))
def test_a_damaged_result(at, cut, put):
    assert is_a_usable_reply(GOOD[:at] + put + GOOD[at + cut :])


def test_a_bomb_is_refused():
    returned = msgspec.msgpack.encode(["Returned", None])[:-1]
    for payload in (
        returned + b"\x91" * 1_000_000,
        returned + b"\xdd\xff\xff\xff\xff",
        msgspec.msgpack.encode(["Returned", ["array", "<f8", [2**40, 0], b""]]),
    ):
        assert isinstance(messages.decode_reply(payload), Stopped)
