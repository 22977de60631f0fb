"""What the experiments share: calls of the student's booster, and a time limit."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from grovekit.datasets import Data, bowl, bowl_logit
from grovekit.experiments.measures import accuracy
from grovekit.experiments.progress import progress
from grovekit.experiments.runner import Mine
from grovekit.records import Array, Ensemble

Setting = TypeVar("Setting")
Result = TypeVar("Result")

STAGES_PER_CALL = 5
TREE = ("leaf_value", "newton_gain", "best_newton_split", "grow_newton_tree")
REGRESSOR = ("squared_derivatives", *TREE, "fit_boosting", "staged_scores")
CLASSIFIER = ("logistic_derivatives", "log_odds", *TREE, "fit_boosting", "staged_scores")


def counted(derivatives: Callable[..., Any], n_trees: int) -> Callable[..., Any]:
    """`derivatives`, which a booster calls once a round, with a bar that follows those calls."""
    rounds = progress(range(n_trees), "Trees")

    @wraps(derivatives)
    def one_round(*args: Any, **kwargs: Any) -> Any:
        next(rounds, None)
        return derivatives(*args, **kwargs)

    return one_round


def fit_regressor(mine: Mine, X: Array, y: Array, n_trees: int, rate: float, depth: int) -> Any:
    derivatives = counted(mine.squared_derivatives, n_trees)
    return mine.fit_boosting(X, y, derivatives, y.mean(), n_trees, rate, depth)


def fit_classifier(mine: Mine, data: Data, n_trees: int, depth: int, **options: Any) -> Any:
    """Logistic boosting at learning rate 0.1."""
    base_score = float(mine.log_odds(data.y))
    derivatives = counted(mine.logistic_derivatives, n_trees)
    return mine.fit_boosting(
        data.X, data.y, derivatives, base_score, n_trees, 0.1, depth, **options
    )


def stages(mine: Mine, model: Any, X: Array) -> Array:
    """A few trees to a call, since a right `staged_scores` may sum each stage from the start."""
    blocks = [np.full((1, len(X)), float(model.base_score))]
    for first in progress(range(0, len(model.trees), STAGES_PER_CALL), "Scoring"):
        part = Ensemble(0.0, model.learning_rate, model.trees[first : first + STAGES_PER_CALL])
        blocks.append(blocks[-1][-1] + np.asarray(mine.staged_scores(part, X), dtype=float)[1:])
    return np.concatenate(blocks)


def log_losses(mine: Mine, y: Array, scores: Array) -> Array:
    """The log-loss of each row of `scores`, clipped to the range that the task promises."""
    return np.array([float(mine.log_loss(y, score)) for score in np.clip(scores, -15, 15)])


def bayes_accuracy() -> float:
    """The test accuracy, on `bowl`, of the rule that the labels were drawn from."""
    data = bowl()
    return accuracy(bowl_logit(data.X_test), data.y_test, above=0)


def against_bayes(score: Array | None, y: Array) -> list[float | None]:
    """Two cells: the test accuracy on `bowl`, and how it stands to the true rule's."""
    if score is None:
        return [None, None]
    share = accuracy(score, y, above=0)
    return [share, share - bayes_accuracy()]


def in_time(
    run: Callable[[Setting], Result], settings: Sequence[Setting], full: bool, seconds: float = 3
) -> dict[Setting, Result]:
    """Each setting's result. Unless `full`, none is started once the `seconds` are spent."""
    timed = progress(settings, "Fitting", None if full else seconds)
    return {setting: run(setting) for setting in timed}
