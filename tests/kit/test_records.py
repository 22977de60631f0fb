import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor

from grovekit import Node


@pytest.mark.parametrize(("missing_left", "of_nan"), [(False, 1.0), (True, -1.0)])
def test_a_row_on_the_threshold_goes_left_and_nan_follows_missing_left(missing_left, of_nan):
    stump = Node(0.0, 1, 2.0, Node(-1.0), Node(1.0), missing_left)
    rows = [[9, 1], [9, 2], [0, np.nextafter(2, 3)], [0, np.nan]]
    assert stump.predict(rows).tolist() == [-1, -1, 1, of_nan]


@pytest.mark.parametrize("seed", range(3))
def test_predict_matches_scikit_learn_on_its_own_tree(seed):
    rng = np.random.default_rng(seed)
    X = np.where(rng.random((400, 3)) < 0.2, np.nan, rng.integers(0, 20, (400, 3)))
    model = DecisionTreeRegressor(random_state=0).fit(X[:200], rng.normal(size=200))
    tree = model.tree_

    def node(i):
        if tree.children_left[i] < 0:
            return Node(tree.value[i].item())
        children = node(tree.children_left[i]), node(tree.children_right[i])
        return Node(0.0, tree.feature[i], tree.threshold[i], *children, tree.missing_go_to_left[i])

    np.testing.assert_array_equal(node(0).predict(X), model.predict(X))


def test_feature_zero_is_a_split_and_no_feature_is_a_leaf():
    tree = Node(0.5, 0, 0.0, Node(0), Node(1))
    assert not tree.is_leaf
    tree.feature = None
    assert tree.is_leaf
    assert tree.predict(np.ones((2, 1))).tolist() == [0.5, 0.5]


def test_predict_takes_no_rows_and_trees_deeper_than_pythons_stack():
    tree = Node(7.0)
    for _ in range(3000):
        tree = Node(0.0, 0, 1.0, tree, Node(0.0))
    assert tree.predict(np.zeros((1, 1))).tolist() == [7]
    assert tree.predict(np.zeros((0, 1))).shape == (0,)


def test_predict_refuses_a_single_row_with_advice():
    with pytest.raises(ValueError, match=r"try x\[None, :\]"):
        Node(1.0).predict(np.zeros(3))
