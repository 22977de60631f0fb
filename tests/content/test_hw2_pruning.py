"""hw2's reference against scikit-learn and exhaustive search, and the trees that it is given."""

import copy
from itertools import pairwise, product

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from grovekit import Fold, Node, datasets, grown
from grovekit.experiments import hw2_pruning as lab
from grovekit.plots import nodes
from solutions import hw1_trees
from solutions import hw2_pruning as reference

COSTS = [reference.squared_cost, reference.error_cost]
# scikit-learn's ccp_alpha is our alpha times this factor, over n.
ORACLES = [
    pytest.param(DecisionTreeClassifier, datasets.circle, 2, id="gini"),
    pytest.param(DecisionTreeRegressor, datasets.sine_plane, 1, id="regression"),
]


def leaves(tree):
    return sum(node.is_leaf for node, _ in nodes(tree))


def rounded(data):
    """scikit-learn works on float32 features."""
    return data.X.astype(np.float32).astype(float), data.y


def as_node(model, i=0):
    tree = model.tree_
    value = float(tree.value[i, 0, -1])
    if tree.children_left[i] < 0:
        return Node(value)
    children = as_node(model, tree.children_left[i]), as_node(model, tree.children_right[i])
    return Node(value, int(tree.feature[i]), float(tree.threshold[i]), *children)


def grow(X, y, max_depth=20):
    return hw1_trees.grow_tree(X, y, hw1_trees.gini, max_depth)


def small_problem(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(0, 6, (40, 2)).astype(float), rng.integers(0, 2, 40).astype(float)
    return grow(X, y, 4), X, y


def every_subtree(node, X, y, cost):
    """Each subtree as (cost, leaves, tree)."""
    found = [(cost(y), 1, Node(node.value))]
    if not node.is_leaf:
        left = X[:, node.feature] <= node.threshold
        lefts = every_subtree(node.left, X[left], y[left], cost)
        rights = every_subtree(node.right, X[~left], y[~left], cost)
        for a, b in product(lefts, rights):
            joined = Node(node.value, node.feature, node.threshold, a[2], b[2])
            found.append((a[0] + b[0], a[1] + b[1], joined))
    return found


def search(subtrees, alpha):
    """The least cost-complexity, and the smallest subtree that has it."""
    least = min(cost + alpha * count for cost, count, _ in subtrees)
    tied = [tree for cost, count, tree in subtrees if cost + alpha * count <= least + 1e-10]
    return least, min(tied, key=leaves)


@pytest.mark.parametrize(("estimator", "load", "factor"), ORACLES)
@pytest.mark.parametrize("alpha", [0.51, 2, 8, 30])
def test_prune_matches_ccp_alpha(estimator, load, factor, alpha):
    X, y = rounded(load())
    full = estimator(random_state=0).fit(X, y)
    theirs = estimator(random_state=0, ccp_alpha=factor * alpha / len(y)).fit(X, y)
    ours = reference.prune(as_node(full), X, y, alpha, reference.squared_cost)
    assert ours == as_node(theirs)
    assert reference.count_leaves(ours) == theirs.get_n_leaves() < full.get_n_leaves()


@pytest.mark.parametrize(("estimator", "load", "factor"), ORACLES)
def test_path_matches_scikit_learns(estimator, load, factor):
    X, y = rounded(load())
    model = estimator(max_depth=7, random_state=0).fit(X, y)
    theirs = model.cost_complexity_pruning_path(X, y)
    alphas, costs = (values * len(y) / factor for values in (theirs.ccp_alphas, theirs.impurities))
    # scikit-learn lists links of equal strength one by one.
    last = np.diff(alphas, append=np.inf) > 1e-9
    tree, cost = as_node(model), reference.squared_cost
    path = reference.pruning_path(tree, X, y, cost)
    assert [alpha for alpha, _ in path] == pytest.approx(alphas[last], abs=1e-9)
    for (alpha, count), expected in zip(path, costs[last], strict=True):
        pruned = reference.prune(tree, X, y, alpha + 1e-9, cost)
        assert leaves(pruned) == count
        assert reference.cost_complexity(pruned, X, y, 0, cost) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_choose_alpha_matches_grid_search(seed):
    X, y = rounded(datasets.circle())
    part = np.random.default_rng(seed).permutation(600) % 5
    model = DecisionTreeClassifier(random_state=0)
    folds = []
    for k in range(5):
        X_train, y_train = X[part != k], y[part != k]
        tree = as_node(model.fit(X_train, y_train))
        folds.append(Fold(tree, X_train, y_train, X[part == k], y[part == k]))
    alphas = np.array([0.31, 0.71, 1.1, 1.7, 3.1, 5.1, 7.1, 31])
    grid = {"ccp_alpha": 2 * alphas / 480}
    theirs = GridSearchCV(model, grid, cv=PredefinedSplit(part), refit=False).fit(X, y)
    scores = theirs.cv_results_["mean_test_score"]
    expected = alphas[scores > scores.max() - 1e-9].max()
    assert reference.choose_alpha(folds, alphas.tolist(), reference.squared_cost) == expected


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("seed", range(15))
def test_prune_matches_exhaustive_search(seed, cost):
    tree, X, y = small_problem(seed)
    subtrees = every_subtree(tree, X, y, cost)
    for alpha in (0, 0.25, 0.5, 0.75, 1, 1.5, 2, 5):
        least, smallest = search(subtrees, alpha)
        assert reference.prune(tree, X, y, alpha, cost) == smallest
        assert reference.cost_complexity(smallest, X, y, alpha, cost) == pytest.approx(least)


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("seed", range(15))
def test_path_matches_exhaustive_search(seed, cost):
    tree, X, y = small_problem(seed)
    subtrees = every_subtree(tree, X, y, cost)
    path = reference.pruning_path(tree, X, y, cost)
    assert path[0] == (0.0, leaves(search(subtrees, 0)[1]))
    assert path[-1][1] == 1
    for (_, before), (alpha, after) in pairwise(path):
        assert leaves(search(subtrees, alpha - 1e-7)[1]) == before > after
        assert leaves(search(subtrees, alpha)[1]) == after


def test_costs_by_their_definitions():
    y = np.random.default_rng(0).integers(0, 2, 31)
    for labels in (y, 1 - y):
        assert reference.error_cost(labels.astype(float)) == np.bincount(labels).min()
    assert reference.squared_cost(3.5 * y + 1e6) == pytest.approx(31 * np.var(3.5 * y))
    assert [cost(np.array([])) for cost in COSTS] == [0, 0]


def test_choose_alpha_counts_rows_and_takes_the_largest_of_a_tie():
    stump = Node(0.5, 0, 1.0, Node(0.0), Node(1.0)), np.array([[1.0], [2.0]]), np.array([0.0, 1])
    # By share of rows the stump would win: its shares are 0 and 2/3, the leaf's 1 and 0.
    folds = [
        Fold(*stump, np.array([[2.0]]), np.ones(1)),
        Fold(*stump, np.array([[1.0], [2.0], [2.0]]), np.zeros(3)),
    ]
    assert reference.choose_alpha(folds, [2, 3, 0.5, 1.5], reference.error_cost) == 3


def test_the_experiment_accepts_a_path_whose_ties_are_not_merged():
    def unmerged(*args):
        *path, (alpha, _) = reference.pruning_path(*args)
        return [*path, (alpha, 3), (alpha + 1e-10, 1)]

    def shown(pruning_path):
        exhibits = lab.whole_path.exhibits(vars(reference) | {"pruning_path": pruning_path})
        return [str(exhibit) for exhibit in exhibits if not callable(exhibit)]

    assert shown(unmerged) == shown(reference.pruning_path)


def test_the_given_tree_is_left_unchanged():
    tree, X, y = small_problem(0)
    before = copy.deepcopy(tree)
    reference.prune(tree, X, y, 1, reference.error_cost)
    reference.pruning_path(tree, X, y, reference.error_cost)
    assert tree == before


@pytest.mark.parametrize("name", ["circle", "breast_cancer", "boundary_xor"])
def test_stored_trees_are_what_hw1_grows(name):
    X, y, *_ = getattr(datasets, name)()
    assert grown.tree(name) == grow(X, y), "run python -m tools.grow_trees"


@pytest.mark.parametrize("name", ["circle", "breast_cancer"])
def test_stored_folds_are_what_hw1_grows(name):
    rows = sorted(getattr(datasets, name)().X.tolist())
    folds = grown.folds(name)
    assert sorted(row for fold in folds for row in fold.X_valid.tolist()) == rows
    for fold in folds:
        assert sorted([*fold.X_train.tolist(), *fold.X_valid.tolist()]) == rows
        assert fold.tree == grow(fold.X_train, fold.y_train), "run python -m tools.grow_trees"


def test_stored_trees_are_fresh_on_each_call():
    grown.tree("circle").left.feature = None
    assert leaves(grown.tree("circle")) == 95


def test_stored_trees_survive_a_last_bit_in_the_data(monkeypatch):
    data = datasets.circle()
    expected = grown.tree("circle").predict(data.X)
    nudged = data._replace(X=np.nextafter(data.X, np.inf))
    monkeypatch.setattr(datasets, "circle", lambda: nudged)
    assert np.array_equal(grown.tree("circle").predict(nudged.X), expected)
