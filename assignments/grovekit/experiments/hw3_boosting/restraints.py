"""Three ways to restrain a booster: the leaf penalty, the depth and sampling."""

from collections.abc import Mapping
from typing import Any

from grovekit.datasets import bowl
from grovekit.experiments.hw3_boosting.fitting import (
    CLASSIFIER,
    against_bayes,
    fit_classifier,
    in_time,
    log_losses,
    stages,
)
from grovekit.experiments.measures import accuracy
from grovekit.experiments.progress import CUT_SHORT
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.lectures import generator
from grovekit.plots import nodes, panels
from grovekit.records import Array

SAMPLINGS: dict[str, dict[str, Any]] = {
    "none": {},
    "half the rows": {"subsample": 0.5},
    "two features": {"max_features": 2},
    "both": {"subsample": 0.5, "max_features": 2},
}


@experiment("log_loss", *CLASSIFIER)
def leaf_penalty(mine: Mine, full: bool = False) -> Exhibits:
    """150 trees of depth 3 on `bowl`, under four leaf penalties."""
    data = bowl()

    def measure(lam: float) -> list[float]:
        model = fit_classifier(mine, data, 150, 3, lam=lam)
        values = [node.value for tree in model.trees for node, _ in nodes(tree) if node.is_leaf]
        final = stages(mine, model, data.X_test)[-1:]
        (loss,) = log_losses(mine, data.y_test, final)
        return [float(max(map(abs, values))), loss, accuracy(final[0], data.y_test, above=0)]

    penalties = (0.0, 100.0, 10.0, 1.0)
    results = in_time(measure, penalties, full)
    rows = [[lam, *results.get(lam, [None] * 3)] for lam in sorted(penalties)]
    columns = ["λ", "largest |leaf value|", "test log-loss", "test accuracy"]
    note = "Ties can move these figures slightly."
    yield Table("The leaf penalty", columns, rows, "leaf_penalty", note)
    if len(results) < len(penalties):
        yield CUT_SHORT


@experiment("log_loss", *CLASSIFIER)
def depth(mine: Mine, n_trees: int = 200, full: bool = False) -> Exhibits:
    """Boosted trees of four depths on `bowl`."""
    data = bowl()

    def test_scores(max_depth: int) -> Array:
        return stages(mine, fit_classifier(mine, data, n_trees, max_depth), data.X_test)

    depths = (1, 2, 3, 6)
    scores = in_time(test_scores, depths, full)
    final = {max_depth: staged[-1] for max_depth, staged in scores.items()}
    yield Table(
        f"The depth, with {n_trees} trees",
        ["depth", "test accuracy", "minus Bayes"],
        [[max_depth, *against_bayes(final.get(max_depth), data.y_test)] for max_depth in depths],
        "boosting_depth" if n_trees == 200 else None,
        "Ties can move the deeper rows slightly.",
    )
    yield lambda: _draw_losses(mine, {f"depth {d}": s for d, s in scores.items()}, data.y_test)
    if len(scores) < len(depths):
        yield CUT_SHORT


@experiment("log_loss", *CLASSIFIER)
def sampling(mine: Mine, full: bool = False) -> Exhibits:
    """200 trees of depth 3 on `bowl`, each shown only some of the rows or features."""
    data = bowl()

    def test_scores(name: str) -> Array:
        rng = generator("subsampling", list(SAMPLINGS).index(name))
        model = fit_classifier(mine, data, 200, 3, rng=rng, **SAMPLINGS[name])
        return stages(mine, model, data.X_test)

    # The cheapest first, so that slow code gets through as many as it can.
    scores = in_time(test_scores, list(reversed(SAMPLINGS)), full, seconds=4)
    final = {name: staged[-1] for name, staged in scores.items()}
    yield Table(
        "Sampling rows and features",
        ["sampling", "test accuracy", "minus Bayes"],
        [[name, *against_bayes(final.get(name), data.y_test)] for name in SAMPLINGS],
        "subsampling",
        "Ties can move the sampled rows slightly.",
    )
    yield lambda: _draw_losses(mine, dict(reversed(scores.items())), data.y_test)
    if len(scores) < len(SAMPLINGS):
        yield CUT_SHORT


def _draw_losses(mine: Mine, scores: Mapping[str, Array], y: Array) -> None:
    ax = panels(width=8.5)
    for name, staged in scores.items():
        losses = log_losses(mine, y, staged[::5])
        ax.plot(range(0, len(staged), 5), losses, label=f"{name}: lowest {losses.min():.4f}")
    ax.set(xlabel="trees", ylabel="test log-loss", ylim=(0.25, 0.42))
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
