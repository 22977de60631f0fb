import pytest

from grovekit.names import bound_by, used_by


@pytest.mark.parametrize(
    ("source", "bound", "used"),
    [
        ("ys = [f(gini) for gini in xs]", {"ys"}, {"f", "xs"}),
        ("x = [x for x in xs]", {"x"}, {"xs"}),
        ("ys = [x for x in x]", {"ys"}, {"x"}),
        ("ys = [x for x in xs] + [x]", {"ys"}, {"x", "xs"}),
        ("for x in xs:\n    ys = {x: 0 for x in x}", {"x", "ys"}, {"x", "xs"}),
        ("def f(y):\n    return [K * a for a in y]", {"f"}, {"K"}),
    ],
)
def test_a_comprehensions_variable_is_no_global(source, bound, used):
    assert (bound_by(source), used_by(source)) == (bound, used)
