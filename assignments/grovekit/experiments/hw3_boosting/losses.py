"""What the derivatives say about a loss, before any tree is grown."""

import numpy as np

from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import BLUE, GREY, ORANGE, legend_below, panels
from grovekit.records import Array

LOSSES = ("squared", "absolute", "huber")


@experiment("squared_derivatives", "absolute_derivatives", "huber_derivatives")
def pulls(mine: Mine) -> Exhibits:
    """How hard a row pulls on its score, by the size of its residual."""

    def pull(loss: str, residuals: Array) -> Array:
        g, _ = getattr(mine, f"{loss}_derivatives")(residuals, np.zeros(len(residuals)))
        return -np.asarray(g, dtype=float)

    rows = [[loss, *pull(loss, np.array([1.0, 5.0]))] for loss in LOSSES]
    columns = ["loss", "at residual 1", "at residual 5"]
    yield Table("The pull of a row, −g", columns, rows, "loss_gradients")

    def draw() -> None:
        left, right = panels(2)
        residuals = np.linspace(-3, 3, 1200)
        for loss, style in zip(LOSSES, ("-", "-", "--"), strict=True):
            force = pull(loss, residuals)
            area = np.cumsum(force) * (residuals[1] - residuals[0])
            left.plot(residuals, area - area.min(), style, label=loss)
            right.plot(residuals, force, style)
        left.set(title="The loss, rebuilt from your g", xlabel="residual y − F")
        right.set(title="The pull, −g", xlabel="residual y − F")
        left.legend(frameon=False)

    yield draw


@experiment("logistic_derivatives", "log_loss", "leaf_value")
def newton_step(mine: Mine) -> Exhibits:
    """The second-order expansion beside the true loss, in a leaf of three ones and a zero."""
    y = np.array([1.0, 1.0, 1.0, 0.0])

    def draw() -> None:
        steps = np.linspace(-1.5, 8.5, 200)
        for ax, start in zip(panels(2, height=3.8), (0.0, -2.0), strict=True):
            score = np.full(len(y), start)
            g, h = map(np.asarray, mine.logistic_derivatives(y, score))
            now = len(y) * float(mine.log_loss(y, score))
            true = [len(y) * float(mine.log_loss(y, score + step)) for step in steps]
            parabola = now + g.sum() * steps + h.sum() * steps**2 / 2
            ax.plot(steps, true, color=GREY, label="true loss")
            ax.plot(steps, parabola, "--", color=BLUE, label="expansion")
            for lam, colour in ((0.0, BLUE), (1.0, ORANGE)):
                value = float(mine.leaf_value(g, h, lam))
                ax.axvline(value, color=colour, linewidth=1, label=f"λ = {lam:g}: w = {value:.2f}")
            ax.set(title=f"All four scores at {start:g}", ylim=(-2.5, 13))
            ax.set(xlabel="leaf value w", ylabel="total loss")
            legend_below(ax)

    yield draw
