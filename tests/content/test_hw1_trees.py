"""hw1's reference against scikit-learn and SciPy, and against what its lesson claims."""

import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from grovekit import Node, datasets
from grovekit.experiments.hw1_trees.common import cut_back, held_out_accuracy
from grovekit.experiments.hw1_trees.logistic import fit_logistic
from grovekit.plots import nodes
from solutions import hw1_trees as reference

seeds = pytest.mark.parametrize("seed", range(5))
criteria = pytest.mark.parametrize("name", ["gini", "entropy", "variance"])


def sample(seed, name="gini", n=400):
    """Features with few values, so that our candidates are all the cuts that scikit-learn tries."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 25, (n, 4)).astype(float)
    y = np.sin(X[:, 0] / 4) + (X[:, 1] - 12) * (X[:, 2] - 8) / 100 + rng.normal(0, 0.8, n)
    return X, y if name == "variance" else (y > 0).astype(float)


def their_tree(name, **limits):
    if name == "variance":
        return DecisionTreeRegressor(random_state=0, **limits)
    return DecisionTreeClassifier(criterion=name, random_state=0, **limits)


def their_values(model, X):
    return model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.predict(X)


@seeds
@criteria
@pytest.mark.parametrize("min_leaf", [1, 150])
def test_best_split_gains_what_scikit_learns_stump_does(seed, name, min_leaf):
    X, y = sample(seed, name)
    criterion = getattr(reference, name)
    stump = their_tree(name, max_depth=1, min_samples_leaf=min_leaf).fit(X, y).tree_
    parent, left, right = stump.impurity * stump.n_node_samples / len(y)
    assert criterion(y) == pytest.approx(parent)
    assert reference.best_split(X, y, criterion, min_leaf) == pytest.approx(
        (stump.feature[0], np.floor(stump.threshold[0]), parent - left - right)
    )


@seeds
@criteria
def test_trees_paths_and_importances_match_scikit_learn(seed, name):
    # Large leaves keep ties away: scikit-learn breaks them at random.
    X, y = sample(seed, name)
    criterion = getattr(reference, name)
    ours = reference.grow_tree(X, y, criterion, 3, 25)
    theirs = their_tree(name, max_depth=3, min_samples_leaf=25).fit(X, y)
    assert ours.predict(X) == pytest.approx(their_values(theirs, X))
    importances = reference.feature_importances(ours, X, y, criterion)
    assert importances == pytest.approx(theirs.feature_importances_)
    for x, visited in zip(X[:30], theirs.decision_path(X[:30]), strict=True):
        steps = zip(visited.indices[:-1], visited.indices[1:], strict=True)
        assert [(j, went_left) for j, _, went_left in reference.decision_path(ours, x)] == [
            (theirs.tree_.feature[node], child == theirs.tree_.children_left[node])
            for node, child in steps
        ]


@seeds
def test_gain_ratio_is_mutual_information_over_split_information(seed):
    X, y = sample(seed)
    left = X[:, 0] <= 3 + 4 * seed
    expected = mutual_info_score(y, left) / stats.entropy(np.bincount(left))
    assert reference.gain_ratio(y, left) == pytest.approx(expected)


@seeds
def test_bagging_matches_scikit_learn_on_the_same_samples(seed):
    X, y = sample(seed)
    trees = reference.fit_bagging(X, y, 3, 2, 25, np.random.default_rng(seed))
    rng = np.random.default_rng(seed)
    assert len(trees) == 3
    for tree in trees:
        rows = rng.integers(0, len(y), len(y))
        theirs = their_tree("gini", max_depth=2, min_samples_leaf=25).fit(X[rows], y[rows])
        assert tree.predict(X[rows]) == pytest.approx(their_values(theirs, X[rows]))


@seeds
@pytest.mark.parametrize("depths", [(1, 2, 3), (1, 3)])
def test_the_vote_matches_scikit_learns_hard_vote(seed, depths):
    X, y = sample(seed)
    voters = [(str(d), their_tree("gini", max_depth=d, min_samples_leaf=25)) for d in depths]
    trees = [reference.grow_tree(X, y, reference.gini, d, 25) for d in depths]
    expected = VotingClassifier(voters).fit(X, y).predict(X)
    assert np.array_equal(reference.majority_vote(trees, X), expected)


def test_the_kits_logistic_regression_reaches_scikit_learns_optimum():
    X, y, X_test, *_ = datasets.boundary_diagonal()
    theirs = LogisticRegression(alpha=1e-12, tol=1e-10).fit(X, y)
    assert fit_logistic(X, y)(X_test) == pytest.approx(their_values(theirs, X_test), abs=1e-5)


@seeds
def test_misclassification_gain_counts_the_errors_saved(seed):
    def errors(labels):
        return len(labels) - stats.mode(labels).count

    X, y = sample(seed)
    left = X[:, 0] <= 12
    saved = errors(y) - errors(y[left]) - errors(y[~left])
    assert reference.split_gain(y, left, reference.misclassification) * len(y) == pytest.approx(
        saved
    )


@seeds
def test_min_gain_stops_exactly_the_nodes_that_gain_too_little(seed):
    def stop(node, X, y):
        if node.is_leaf:
            return node
        left = X[:, node.feature] <= node.threshold
        if reference.split_gain(y, left, reference.gini) <= 0.0213:
            return Node(node.value)
        children = stop(node.left, X[left], y[left]), stop(node.right, X[~left], y[~left])
        return Node(node.value, node.feature, node.threshold, *children)

    X, y = sample(seed)
    free = reference.grow_tree(X, y, reference.gini, 6)
    assert reference.grow_tree(X, y, reference.gini, 6, 1, 0.0213) == stop(free, X, y) != free


@seeds
def test_a_deep_tree_cut_back_is_the_shallow_tree(seed):
    X, y = sample(seed)
    deep = reference.grow_tree(X, y, reference.gini, 7)
    for depth in (0, 1, 4):
        assert cut_back(deep, depth) == reference.grow_tree(X, y, reference.gini, depth)
        assert max(level for _, level in nodes(cut_back(deep, depth))) == depth


@seeds
def test_row_order_feature_scale_and_variance_for_gini_change_no_fit(seed):
    X, y = sample(seed, n=150)
    fit = reference.grow_tree(X, y, reference.gini, 8).predict(X)
    order, stretched = np.random.default_rng(seed).permutation(len(y)), np.exp(X / 5)
    shuffled = reference.grow_tree(X[order], y[order], reference.gini, 8)
    assert shuffled.predict(X) == pytest.approx(fit)
    assert reference.grow_tree(stretched, y, reference.gini, 8).predict(stretched) == pytest.approx(
        fit
    )
    assert reference.grow_tree(X, y, reference.variance, 8).predict(X) == pytest.approx(fit)


def test_ties_go_to_the_lowest_feature_then_the_lowest_threshold():
    x = np.arange(4.0)
    split = reference.best_split(np.column_stack([x, x]), np.array([1.0, 0, 0, 1]), reference.gini)
    assert split[:2] == (0, 0.0)


def test_a_gain_that_is_only_rounding_makes_no_split():
    x, y = np.repeat([0.0, 1.0], [3, 6]), np.tile([1.0, 0.0, 0.0], 3)
    assert reference.best_split(x[:, None], y, reference.gini) is None
    assert (
        reference.best_split(np.arange(9.0)[:, None], np.full(9, 0.1), reference.variance) is None
    )


def test_a_strip_beats_the_greedy_tree_of_depth_two():
    """The model answer to the first written question."""
    data = datasets.circle()
    greedy = reference.grow_tree(data.X, data.y, reference.gini, 2)
    strip = Node(0.0, 0, -1.2, Node(0.0), Node(0.0, 0, 1.2, Node(1.0), Node(0.0)))
    assert max(node.value for node, _ in nodes(greedy)) < 0.5
    assert held_out_accuracy(strip, data) == pytest.approx(0.739)
