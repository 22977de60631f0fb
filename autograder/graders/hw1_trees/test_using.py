"""decision_path, feature_importances, fit_bagging and majority_vote."""

from graders.data import generator, labels, reals
from graders.hw1_trees.rules import right_bag
from grovelab.checks import call, check
from solutions.hw1_trees import gini, grow_tree


def grown(rng, n, d, depth):
    X, y = reals(rng, n, d), labels(rng, n, n // 2)
    return grow_tree(X, y, gini, depth), X, y


@check("decision_path", weight=3, general=True)
def test_path_through_seeded_trees(rng):
    """Rows through trees of several levels"""
    tree, X, _ = grown(rng, 16, 3, 3)
    return [call(tree, x) for x in X[:6]]


@check("feature_importances", weight=3, general=True)
def test_importances_of_seeded_trees(rng):
    """Trees of several levels"""
    return [call(*grown(rng, n, 3, 3), gini) for n in (12, 20)]


@check("fit_bagging", weight=3, general=True, verify=right_bag)
def test_bagging_on_seeded_data(rng):
    """Each tree is grown on its own draw of rows"""
    for n in (8, 12):
        yield call(reals(rng, n, 2), labels(rng, n, n // 2), 2, 2, 1, generator(rng))


@check("majority_vote", weight=3, general=True)
def test_vote_of_seeded_trees(rng):
    """Odd numbers of trees"""
    for count in (1, 3):
        yield call([grown(rng, 8, 2, 2)[0] for _ in range(count)], reals(rng, 12, 2))
