import numpy as np
import pytest

from grovekit import boosting_thresholds, tree_thresholds

both = pytest.mark.parametrize(
    ("thresholds", "levels"),
    [
        pytest.param(tree_thresholds, np.linspace(0.02, 0.98, 40), id="tree"),
        pytest.param(boosting_thresholds, np.linspace(0.04, 0.96, 24), id="boosting"),
    ],
)


@both
def test_candidates_are_the_distinct_values_or_np_quantile_to_the_last_bit(thresholds, levels):
    rng = np.random.default_rng(0)
    for n in [*range(1, 400), 3000]:
        for values in (rng.normal(size=n) * 10.0 ** rng.integers(-9, 9), rng.integers(0, 60, n)):
            distinct = np.unique(values)
            expected = distinct if len(distinct) <= len(levels) else np.quantile(values, levels)
            assert np.array_equal(thresholds(values), expected), n


@both
def test_the_switch_to_quantiles_counts_distinct_values_and_not_rows(thresholds, levels):
    at_limit, past_limit = (np.arange(len(levels) + more).repeat(3) for more in (0, 1))
    assert thresholds(at_limit).tolist() == list(range(len(levels)))
    assert np.array_equal(thresholds(past_limit), np.quantile(past_limit, levels))


@both
def test_neither_the_argument_nor_a_later_call_is_affected(thresholds, levels):
    values = np.arange(100.0)[::-1].copy()
    thresholds(values)[:] = 0
    assert values[0] == 99
    assert np.array_equal(thresholds(values), np.quantile(values, levels))


def test_a_whole_table_is_refused():
    with pytest.raises(ValueError, match=r"one feature, shape \(n,\), not \(4, 2\)"):
        tree_thresholds(np.zeros((4, 2)))
