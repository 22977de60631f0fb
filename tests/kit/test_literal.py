import numpy as np
import pytest

import grovekit
from grovekit import Ensemble, Fold, Node, Split
from grovekit.literal import brief, call_text, literal

STUMP = Node(1 / 3, 0, np.inf, Node(0.1 + 0.2), Node(-1e-300), missing_left=True)
ROWS = np.random.default_rng(0).normal(size=(400, 3))  # past the size at which NumPy abbreviates


def paste(text, **names):
    """Evaluate with only what a notebook imports."""
    return eval(text, {"np": np, **{n: getattr(grovekit, n) for n in grovekit.__all__}, **names})


@pytest.mark.parametrize(
    "value",
    [
        *(None, True, 3, 0.1 + 0.2, -np.inf, "it's", (), (1.0,), [(0, 2.0, False)]),
        *(Node(0.5), STUMP, Split(1, 2.5, 1 / 7), Ensemble(4, 0.1, [STUMP, Node(0.0)])),
    ],
)
def test_a_pasted_value_is_exactly_the_same(value):
    pasted = paste(literal(value))
    assert (type(pasted), pasted) == (type(value), value)


@pytest.mark.parametrize(
    "array", [ROWS, ROWS > 0, np.arange(3), np.array([np.nan, np.inf, 1.0]), np.array([])]
)
def test_a_pasted_array_keeps_its_bits_shape_and_type(array):
    np.testing.assert_array_equal(paste(literal(array)), array, strict=True)


def test_numpy_scalars_are_written_as_plain_numbers():
    assert literal([np.float64(0.5), np.int64(2), np.True_]) == "[0.5, 2, True]"


def test_a_pasted_call_passes_functions_folds_and_generators():
    def gini(y): ...

    fold = Fold(STUMP, ROWS, ROWS[:, 0], ROWS[:1], ROWS[:1, 0])
    text = call_text("task", [[fold], gini], {"rng": np.random.default_rng(7)})
    (folds, function), options = paste(text, gini=gini, task=lambda *a, **k: (a, k))
    assert function is gini
    assert folds[0].tree == STUMP
    np.testing.assert_equal(folds[0][1:], fold[1:])
    assert options["rng"].random() == np.random.default_rng(7).random()


def test_a_brief_result_is_rounded_cut_and_safe_on_a_cycle():
    assert brief(1 / 3) == "0.33333333"
    assert brief(ROWS, 50)[50:] == " ..."
    cycle = Node(0.0, 0, 1.0)
    cycle.left = cycle.right = cycle
    assert brief(cycle) == "a structure that contains itself"
