import numpy as np
import pytest

from grovekit import Node, check, example, selfcheck

EXAMPLES = example(np.array([1.0, 2.0]), gives=3.0), example(np.array([]), gives=0.0)


@pytest.fixture(autouse=True)
def fresh_checks(monkeypatch):
    monkeypatch.setattr(selfcheck, "_seen", {})


def run_check(examples=EXAMPLES, **functions):
    """Call `check` as a student's script would, beside these functions."""
    exec("check('total', *examples)", {"check": check, "examples": examples, **functions})


def problem(examples=EXAMPLES, **functions):
    with pytest.raises(selfcheck.CheckFailed) as failure:
        run_check(examples, **functions)
    return str(failure.value)


def test_a_pass_says_that_the_hidden_checks_go_further(capsys):
    run_check(total=sum)
    assert "the public checks pass. The hidden checks go further" in capsys.readouterr().out


def test_a_wrong_result_shows_the_call_and_both_values():
    assert problem(total=lambda y: y.sum() or 1).splitlines() == [
        "total: not right yet.",
        "  call:     total(np.array([]))",
        "  expected: 0.0",
        "  got:      1",
    ]


def test_a_reason_is_added_where_the_values_do_not_show_it():
    assert "why:      the result is None (is a `return` missing?)" in problem(total=lambda y: None)


def test_an_exception_names_the_students_line_and_not_numpys():
    def total(y):
        return np.max(y) + 1

    text = problem(total=total)
    assert "raised:   ValueError: zero-size array" in text
    assert "in total: return np.max(y) + 1" in text


def test_a_stub_and_a_missing_function_say_what_to_do():
    def total(y):
        raise NotImplementedError()

    def helper():
        raise NotImplementedError()

    assert "still to do. Replace `raise NotImplementedError()`" in problem(total=total)
    assert "It needs helper, which is not written yet" in problem(total=lambda y: helper())
    assert "Run the cell that defines it" in problem()


@pytest.mark.parametrize(
    ("argument", "damage"),
    [
        (np.ones(2), lambda y: y.fill(0)),
        (Node(0.5, 0, 1.0, Node(0.0), Node(1.0)), lambda tree: setattr(tree.left, "value", 1e-12)),
        (Node(0.5, 0, 1.0, Node(0.0), Node(1.0)), lambda tree: setattr(tree, "left", tree)),
    ],
    ids=["array", "leaf", "cycle"],
)
def test_changing_an_argument_fails_and_does_not_spoil_the_example(argument, damage):
    before = repr(argument)
    assert "changed one of its arguments" in problem([example(argument, gives=None)], total=damage)
    assert repr(argument) == before


def test_a_generator_may_advance_and_starts_afresh_each_time():
    case = example(rng=np.random.default_rng(3), gives=np.random.default_rng(3).random())
    run_check([case, case], total=lambda rng: rng.random())
    assert "not right" in problem([case], total=lambda rng: rng.random(2)[1])


def test_an_example_may_have_a_tolerance_of_its_own():
    run_check([example(gives=1.0, within=1e-3)], total=lambda: 1.0005)
    assert "not right" in problem([example(gives=1.0)], total=lambda: 1.0005)


def test_a_function_passed_in_means_its_latest_definition():
    def cost():
        return 1

    problem([example(cost, gives=2)], total=lambda f: f(), cost=cost)
    assert selfcheck.passes("total", {"total": lambda f: f(), "cost": lambda: 2})
