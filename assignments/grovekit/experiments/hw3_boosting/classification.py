"""Logistic boosting: how it overfits, and when to stop it."""

from typing import Any

import numpy as np

from grovekit.datasets import Data, bowl, bowl_split, breast_cancer
from grovekit.experiments.hw3_boosting.fitting import (
    CLASSIFIER,
    bayes_accuracy,
    fit_classifier,
    log_losses,
    stages,
)
from grovekit.experiments.measures import accuracy
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import BLUE, GREEN, GREY, ORANGE, legend_below, panels
from grovekit.records import Array


@experiment("log_loss", *CLASSIFIER)
def classification(mine: Mine) -> Exhibits:
    """300 trees of depth 3 on `bowl`."""
    data, bayes = bowl(), bayes_accuracy()
    yield Table("The true rule on the test rows", ["Bayes accuracy"], [[bayes]], "bowl_bayes")
    model = fit_classifier(mine, data, 300, 3)
    scores = stages(mine, model, data.X_test)
    train = log_losses(mine, data.y, stages(mine, model, data.X))
    test = log_losses(mine, data.y_test, scores)
    right = [accuracy(score, data.y_test, above=0) for score in scores]
    rows = [[m, train[m], test[m], right[m]] for m in (1, 10, 50, 150, 300)]
    columns = ["trees", "training log-loss", "test log-loss", "test accuracy"]
    yield Table("Boosting the logistic loss", columns, rows, "logistic_boosting")

    def draw() -> None:
        losses, shares = panels(2)
        losses.plot(train, label="training")
        losses.plot(test, label="test")
        lowest = int(test.argmin())
        losses.plot(lowest, test[lowest], "o", color=ORANGE, label=f"lowest, at {lowest} trees")
        losses.set(xlabel="trees", ylabel="log-loss")
        shares.plot(right, color=ORANGE, label="test")
        shares.axhline(bayes, color=GREY, linestyle="--", label="the true rule")
        shares.set(xlabel="trees", ylabel="accuracy", ylim=(0.84, 0.9))
        losses.legend(frameon=False)
        shares.legend(frameon=False, loc="lower right")

    yield draw


@experiment("log_loss", "early_stopping", *CLASSIFIER)
def stopping(mine: Mine) -> Exhibits:
    """400 trees on 500 rows of `bowl`, watched on the other 200."""
    data = bowl_split()
    model = fit_classifier(mine, data, 400, 3)
    valid = log_losses(mine, data.y_test, stages(mine, model, data.X_test))
    lowest = int(valid.argmin())
    rows = [[m, valid[m], max(m - lowest, 0), m - lowest >= 50] for m in (10, 50, lowest, 200, 400)]
    columns = ["trees", "validation log-loss", "trees past the best", "50 or more past?"]
    note = "Ties can move these figures, and the best count by ten trees or so."
    yield Table("The validation loss", columns, rows, "early_stopping", note)

    stops = {patience: _stop(mine, valid, patience) for patience in (1, 5, 20, 50)}
    rows = [[patience, best, last, valid[best]] for patience, (best, last) in stops.items()]
    columns = ["patience", "trees kept", "trees grown", "validation log-loss"]
    yield Table("What patience buys", columns, rows)

    def draw() -> None:
        train = log_losses(mine, data.y, stages(mine, model, data.X))
        _draw_stop(panels(width=7, height=3.8), train, valid, *stops[50])

    yield draw


@experiment("log_loss", "early_stopping", *CLASSIFIER)
def real_data(
    mine: Mine, max_depth: int = 2, lam: float = 1.0, subsample: float = 0.7, seed: int = 0
) -> Exhibits:
    """The whole method on `breast_cancer`: fit, stop on validation rows, then test once."""
    X, y, X_test, y_test, _ = breast_cancer()
    held_out = np.arange(len(y)) % 4 == 3
    data = Data(X[~held_out], y[~held_out], X[held_out], y[held_out])
    rng = np.random.default_rng(seed)
    model = fit_classifier(
        mine, data, 200, max_depth, lam=lam, subsample=subsample, max_features=10, rng=rng
    )
    valid = log_losses(mine, data.y_test, stages(mine, model, data.X_test))
    best, last = _stop(mine, valid, 20)
    scores = stages(mine, model, X_test)[[0, best]]
    rows = []
    for name, score, loss in zip(
        ("the base score alone", f"{best} trees"),
        scores,
        log_losses(mine, y_test, scores),
        strict=True,
    ):
        missed, alarms = np.sum(score[y_test == 1] <= 0), np.sum(score[y_test == 0] > 0)
        rows.append([name, loss, accuracy(score, y_test, above=0), missed, alarms])
    columns = ["model", "log-loss", "accuracy", "malignant missed", "false alarms"]
    yield Table(f"On the {len(y_test)} test rows", columns, rows)

    def draw() -> None:
        curves, spread = panels(2, width=4.8, height=3.8)
        train = log_losses(mine, data.y, stages(mine, model, data.X))
        _draw_stop(curves, train, valid, best, last)
        by_class = [scores[1][y_test == label] for label in (0, 1)]
        spread.hist(by_class, bins=25, stacked=True, label=["benign", "malignant"])
        spread.axvline(0, color=GREY, linestyle="--")
        spread.set(xlabel=f"score after {best} trees", ylabel="test rows")
        spread.legend(frameon=False)

    yield draw


def _stop(mine: Mine, losses: Array, patience: int) -> tuple[int, int]:
    best, last = mine.early_stopping(losses.tolist(), patience)
    return int(best), int(last)


def _draw_stop(ax: Any, train: Array, valid: Array, best: int, last: int) -> None:
    ax.plot(train, color=BLUE, label="training")
    ax.plot(valid, color=ORANGE, label="validation")
    ax.axvline(best, color=GREEN, label=f"keep {best} trees")
    ax.axvspan(best, last, color=GREEN, alpha=0.12, label=f"wait until {last}, then stop")
    ax.set(xlabel="trees", ylabel="log-loss")
    legend_below(ax)
