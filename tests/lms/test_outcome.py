from grovelab.lms.outcome import Outcome


def test_problems_come_last_whatever_their_wording():
    outcome = Outcome("Done.")
    outcome.add_problem("Nobody here")
    outcome.add("LMS remarks", "one")
    assert outcome.complete
    outcome.add_problem("not filled", "two")
    outcome.add("MORE", "three")
    assert not outcome.complete
    assert str(outcome).split("\n\n") == [
        "Done.",
        "LMS remarks (1):\n  one",
        "MORE (1):\n  three",
        "not filled (1):\n  two",
    ]
