import re
from fractions import Fraction

import numpy as np
import pytest

from grovekit import ANY, Ensemble, Node, Split
from grovekit.compare import Mismatch, is_equal, require_equal

STUMP = Node(0.5, 0, 2.0, Node(0.0), Node(1.0))


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (np.float32(0.5), 0.5),
        (np.array(0.5), 0.5),
        (Fraction(1, 2), 0.5),
        (True, 1.0),
        (np.False_, 0),
        (np.nan, np.nan),
        (np.inf, np.inf),
        ([0, 2.0, 0.5], Split(0, 2.0, 0.5)),
        (np.array([0, 2.0, 0.5]), Split(0, 2.0, 0.5)),
        ([True, False], np.array([1.0, 0.0])),
        ([np.nan, -np.inf], np.array([np.nan, -np.inf])),
        ([], np.array([])),
        (None, None),
        ((1, "whatever"), (1, ANY)),
        (Node(9.0, np.int64(0), 2, Node(0), Node(True)), Node(ANY, 0, 2.0, Node(0.0), Node(1.0))),
        (Node(0.5, None, 2.0, Node(0.0), Node(1.0)), Node(0.5)),
        (Ensemble(1, 0.1, (STUMP,)), Ensemble(1.0, 0.1, [STUMP])),
    ],
)
def test_every_accepted_form_is_right(actual, expected):
    assert is_equal(actual, expected)


@pytest.mark.parametrize("wrap", [float, lambda value: np.array([value])])
@pytest.mark.parametrize("expected", [0.0, 1.0, -1e9])
@pytest.mark.parametrize("sign", [-1, 1])
def test_the_tolerance_is_the_one_that_the_lessons_state(wrap, expected, sign):
    allowed = sign * (1e-7 + 1e-6 * abs(expected))
    assert is_equal(wrap(expected + 0.99 * allowed), wrap(expected))
    assert not is_equal(wrap(expected + 1.01 * allowed), wrap(expected))


@pytest.mark.parametrize(
    ("actual", "expected", "message"),
    [
        (0.25, 0.5, "the result is 0.25, but should be 0.5"),
        (None, 0.5, "is a `return` missing?"),
        ("0.5", 0.5, "should be a single number"),
        (0.5 + 0j, 0.5, "should be a single number"),
        (np.array([0.5]), 0.5, "an array of shape (1,), but should be a single number"),
        (np.nan, 0.5, "is np.nan"),
        (1e308, np.inf, "should be np.inf"),
        ([1e308], np.array([np.inf]), "entry [0]"),
        ([np.nan], np.array([0.0]), "entry [0]"),
        (np.ones((2, 1)), np.ones(2), "has shape (2, 1), but should have shape (2,)"),
        (1.0, np.ones(2), "has shape ()"),
        ([[1], [1, 1]], np.ones(2), "should be an array of numbers"),
        ([[1, 1], [1, 3]], np.ones((2, 2)), "entry [1, 1] of the result is 3.0"),
        ((0, 2.0), Split(0, 2.0, 0.5), "has length 2, but should have length 3"),
        ((0, 2.5, 0.5), Split(0, 2.0, 0.5), "the threshold is 2.5"),
        ((0, 2.0, 0.5), None, "should be None"),
        (False, None, "should be None"),
        (Node(0.5), STUMP, "the root is a leaf, but the right one splits at x[0] <= 2.0"),
        (Node(0.5, 0, 2.0, Node(0.0), Node(0.9)), STUMP, "the value of root.right is 0.9"),
        (Node(0.5, 0, 2.0, None, Node(1.0)), STUMP, "root.left is None"),
        (Node(0.5, 0, 2.0, Node(0.0), Node(1.0), True), STUMP, "the missing_left of the root"),
        ([STUMP], Ensemble(0, 0.1, [STUMP]), "should be an Ensemble"),
        (Ensemble(0, 1, [STUMP]), Ensemble(0, 0.1, [STUMP]), "learning_rate is 1"),
    ],
)
def test_a_mismatch_says_where_and_how(actual, expected, message):
    with pytest.raises(Mismatch, match=re.escape(message)):
        require_equal(actual, expected)


@pytest.mark.parametrize("expected", [0.5, None, np.ones(1), [1.0], STUMP])
def test_an_object_equal_to_everything_is_wrong(expected):
    class Agreeable:
        def __eq__(self, other):
            return True

    assert not is_equal(Agreeable(), expected)
