"""Boosting on one feature, where the whole fit can be drawn."""

from itertools import product

import numpy as np

from grovekit.datasets import ramp, wave, wave_outliers
from grovekit.experiments.hw3_boosting.fitting import (
    REGRESSOR,
    counted,
    fit_regressor,
    in_time,
    stages,
)
from grovekit.experiments.hw3_boosting.losses import LOSSES
from grovekit.experiments.measures import mean_squared_error
from grovekit.experiments.progress import CUT_SHORT
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import BLUE, GREY, ORANGE, panels
from grovekit.records import Array


@experiment(*REGRESSOR)
def growing_fit(mine: Mine) -> Exhibits:
    """200 trees of depth 2 on `wave`, one after another."""
    X, y, X_test, truth, _ = wave()
    model = fit_regressor(mine, X, y, 200, 0.3, 2)
    train, test = stages(mine, model, X), stages(mine, model, X_test)
    error = [mean_squared_error(score, y) for score in train]

    def draw() -> None:
        axes = panels(4, 2, width=2.7, height=2.4)
        for above, below, m in zip(axes[:4], axes[4:], (0, 2, 20, 199), strict=True):
            above.scatter(X, y, s=3, color="#BBBBBB")
            above.plot(X_test, truth, "--", color=GREY, linewidth=1, label="truth")
            above.plot(X_test, test[m], color=BLUE, label="fit")
            above.set(title=f"After {m} trees")
            below.scatter(X, y - train[m], s=3, color="#BBBBBB")
            below.plot(X_test, model.trees[m].predict(X_test), color=ORANGE)
            below.set(title=f"Residuals, and tree {m + 1}", xlabel="x", ylim=(-2.2, 2.2))
        axes[0].legend(frameon=False, fontsize=8)

    yield draw
    rows = [
        [m, error[m], mean_squared_error(test[m], truth), np.std(y - train[m])]
        for m in (1, 2, 5, 20, 80, 200)
    ]
    columns = ["trees", "training MSE", "test MSE", "residuals' std"]
    yield Table("Fitting residuals", columns, rows, "residual_fitting")

    steps = [0, 1, 2, 5, 20, 60]
    rows = []
    for before, m in zip([0, *steps], steps, strict=False):
        g, _ = mine.squared_derivatives(y, train[m])
        rows.append([m, error[m], error[before] - error[m], np.linalg.norm(g) / len(y)])
    columns = ["step", "training MSE", "fall from the row above", "‖g‖ / n"]
    yield Table("The same fit, read as a descent", columns, rows, "descent")


@experiment(*REGRESSOR)
def learning_rates(mine: Mine, full: bool = False) -> Exhibits:
    """The test error on `wave` by tree count, at five learning rates."""
    X, y, X_test, truth, _ = wave()
    grid = np.arange(1, 597, 5)

    def errors(rate: float) -> Array:
        scores = stages(mine, fit_regressor(mine, X, y, 596, rate, 2), X_test)
        return np.array([mean_squared_error(score, truth) for score in scores])

    rates = (0.05, 0.5, 0.2, 0.02, 1.0)
    curves = in_time(errors, rates, full, seconds=6)
    best = {rate: int(grid[curve[grid].argmin()]) for rate, curve in curves.items()}

    def at_best(rate: float) -> list[float | None]:
        if rate not in curves:
            return [rate, None, None, None]
        return [rate, best[rate], curves[rate][best[rate]], rate * best[rate]]

    def at_20(rate: float) -> list[float | None]:
        if rate not in curves:
            return [rate, None, None, None]
        early, lowest = curves[rate][[20, best[rate]]]
        return [rate, early, lowest, early - lowest]

    yield Table(
        "The best of 1, 6, 11, ..., 596 trees",
        ["learning rate", "best tree count", "its test MSE", "rate × count"],
        [at_best(rate) for rate in (0.02, 0.05, 0.2, 0.5)],
        "rate_vs_trees",
    )
    yield Table(
        "With only 20 trees",
        ["learning rate", "test MSE at 20 trees", "best test MSE", "difference"],
        [at_20(rate) for rate in (0.05, 0.2, 0.5, 1.0)],
        "rate_at_20",
    )

    def draw() -> None:
        ax = panels(width=7)
        for rate, curve in sorted(curves.items()):
            (line,) = ax.loglog(range(1, len(curve)), curve[1:], label=f"η = {rate:g}")
            ax.plot(best[rate], curve[best[rate]], "o", color=line.get_color())
        ax.set(title="Dots mark the best counts", xlabel="trees", ylabel="test MSE")
        ax.xaxis.set_major_formatter("{x:g}")
        ax.yaxis.set_major_formatter("{x:g}")
        ax.legend(frameon=False)

    yield draw
    if len(curves) < len(rates):
        yield CUT_SHORT


@experiment("absolute_derivatives", "huber_derivatives", *REGRESSOR)
def outliers(mine: Mine, full: bool = False) -> Exhibits:
    """Three losses on `wave`, with and without twelve wild targets."""
    X, clean, X_test, truth, _ = wave()
    targets = {"wild": wave_outliers().y, "clean": clean}

    def predict(setting: tuple[str, str]) -> Array:
        y, derivatives = targets[setting[0]], getattr(mine, f"{setting[1]}_derivatives")
        model = mine.fit_boosting(
            X, y, counted(derivatives, 150), float(np.median(y)), 150, 0.2, 2, 0.0
        )
        prediction: Array = stages(mine, model, X_test)[-1]
        return prediction

    settings = list(product(targets, LOSSES))
    fits = in_time(predict, settings, full, seconds=4)
    error = {setting: mean_squared_error(fit, truth) for setting, fit in fits.items()}
    rows = []
    for loss in LOSSES:
        change = error["wild", loss] - error["clean", loss] if ("clean", loss) in error else None
        rows.append([loss, error.get(("wild", loss)), change])
    columns = ["loss", "test MSE", "change from clean data"]
    note = "Ties can move the row of the absolute loss."
    yield Table("Twelve outliers in 400 rows", columns, rows, "outliers", note)

    def draw() -> None:
        wild = targets["wild"] != clean
        for ax, loss in zip(panels(3, width=3.5, height=3.2), LOSSES, strict=True):
            ax.scatter(X[~wild], clean[~wild], s=3, color="#BBBBBB")
            ax.scatter(X[wild], targets["wild"][wild].clip(-2.5, 2.5), marker="x", color=ORANGE)
            ax.plot(X_test, truth, "--", color=GREY, linewidth=1)
            if ("wild", loss) in fits:
                ax.plot(X_test, fits["wild", loss], color=BLUE)
            ax.set(title=f"{loss.capitalize()} loss", xlabel="x", ylim=(-2.6, 2.6))

    yield draw
    if len(fits) < len(settings):
        yield CUT_SHORT


@experiment(*REGRESSOR)
def extrapolation(mine: Mine) -> Exhibits:
    """A straight line, learnt on x from 0 to 3 and asked about x up to 10."""
    X, y = ramp()
    model = fit_regressor(mine, X, y, 200, 0.1, 3)
    asked = np.array([1.0, 3.0, 5.0, 10.0])
    answers = stages(mine, model, asked[:, None])[-1]
    rows = [[x, 2 * x, answer, answer - 2 * x] for x, answer in zip(asked, answers, strict=True)]
    columns = ["x", "truth", "prediction", "error"]
    yield Table("Beyond the training range", columns, rows, "extrapolation")

    def draw() -> None:
        ax, x = panels(width=6), np.linspace(-2, 6, 500)
        ax.axvspan(0, 3, color="#EEEEEE", label="training range")
        ax.scatter(X, y, s=3, color="#AAAAAA")
        ax.plot(x, 2 * x, "--", color=GREY, linewidth=1, label="truth")
        ax.plot(x, stages(mine, model, x[:, None])[-1], color=BLUE, label="200 trees")
        ax.set(xlabel="x", ylabel="y")
        ax.legend(frameon=False)

    yield draw
