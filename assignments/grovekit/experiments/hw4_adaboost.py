"""The experiments of hw4_adaboost. The lectures print no tables for this topic."""

from typing import Any

import numpy as np

from grovekit import datasets
from grovekit.experiments.progress import CUT_SHORT, progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import BLUE, GREY, ORANGE, panels
from grovekit.records import Array, Node

Model = list[tuple[float, Node]]

FITTING = ("best_stump", "stump_weight", "reweight", "fit_adaboost")
SIDE, SQUARED_RADIUS = 20, 250.5


@experiment("exponential_derivatives")
def loss_shape(mine: Mine) -> Exhibits:
    """The exponential loss of one row, beside the error that it stands in for."""
    scores = np.array([-2.0, -1.0, 0.0, 1.0, 2.0])
    g, h = mine.exponential_derivatives(np.ones(5), scores)
    yield Table("A row with y = +1", ["score", "g", "h"], np.column_stack([scores, g, h]).tolist())

    def draw() -> None:
        grid = np.linspace(-2, 3, 200)
        ax = panels(width=5.5)
        ax.plot(grid, _row_losses(mine, grid), label="exponential loss")
        ax.plot([-2, 0, 0, 3], [1, 1, 0, 0], label="1 if wrong, 0 if right")
        ax.set(xlabel="y × score", ylabel="loss of one row")
        ax.legend(frameon=False)

    yield draw


@experiment("exponential_derivatives", "stump_weight")
def step_size(mine: Mine) -> Exhibits:
    """The loss along one stump's direction, and where `stump_weight` stops."""
    errors = [0.05, 0.2, 0.4]
    steps = [float(mine.stump_weight(error)) for error in errors]

    def loss(error: float, step: float) -> float:
        return float(_row_losses(mine, np.array([step, -step])) @ [1 - error, error])

    yield Table(
        "The loss after a step, if it was 1 before",
        ["error", "your α", "loss at α/2", "loss at α", "loss at 2α"],
        [
            [error, step, *(loss(error, step * factor) for factor in (0.5, 1, 2))]
            for error, step in zip(errors, steps, strict=True)
        ],
    )

    def draw() -> None:
        grid = np.linspace(0, 3, 100)
        ax = panels(width=5.5)
        for error, step in zip(errors, steps, strict=True):
            (line,) = ax.plot(grid, [loss(error, a) for a in grid], label=f"error {error}")
            ax.plot(step, loss(error, step), "o", color=line.get_color())
        ax.set(xlabel="step", ylabel="loss", ylim=(0.3, 1.5), title="The dots are your α")
        ax.legend(frameon=False, loc="upper right")

    yield draw


@experiment(*FITTING, "margins")
def moving_weights(mine: Mine) -> Exhibits:
    """Six rounds on the arc: each stump, and the weights that it was chosen on."""
    X, y, *_ = _arc()
    model = _fit(mine, X, y, 6)
    weights = np.full(len(y), 1 / len(y))
    history, rows = [], []
    for m, (alpha, stump) in enumerate(model, 1):
        predictions = stump.predict(X)
        wrong = predictions != y
        question = f"x{stump.feature} ≤ {float(stump.threshold):g}"
        vote_error = _error(_margins(mine, model[:m], X, y))
        rows.append([m, question, weights[wrong].sum(), alpha, wrong.mean(), vote_error])
        history.append(weights)
        weights = np.asarray(mine.reweight(weights, y, predictions, alpha), dtype=float)
    yield Table(
        "The first rounds on the arc",
        ["round", "stump", "weighted error", "α", "stump's plain error", "vote's plain error"],
        rows,
    )

    def draw() -> None:
        for m, ax in enumerate(panels(3, 2, width=3.3, height=3.3)[: len(model)]):
            stump = model[m][1]
            _draw_vote(mine, [model[m]], f"Round {m + 1}", ax)
            outline = np.where(stump.predict(X) != y, "black", "none")
            ax.scatter(*X.T, c=_colours(y), s=2500 * history[m], edgecolors=outline)

    yield draw


@experiment("exponential_derivatives", *FITTING, "margins")
def descent(mine: Mine) -> Exhibits:
    """The training error under the exponential loss, and the loss against its formula."""
    X, y, *_ = _arc()
    model = _fit(mine, X, y, 100)
    alphas = np.array([alpha for alpha, _ in model])
    errors = 1 / (1 + np.exp(2 * alphas))  # each round's error, read back from its alpha
    products = np.cumprod(2 * np.sqrt(errors * (1 - errors)))
    bounds = np.exp(-2 * np.cumsum((0.5 - errors) ** 2))
    rows = []
    for m in range(1, len(model) + 1):
        margins = _margins(mine, model[:m], X, y)
        loss = _row_losses(mine, margins * alphas[:m].sum()).mean()
        rows.append([m, errors[m - 1], _error(margins), loss, products[m - 1], bounds[m - 1]])
    yield Table(
        "Descent on the arc",
        ["round", "ε", "training error", "mean loss", "product of Z", "exp(−2 Σ γ²)"],
        [row for row in rows if row[0] in (1, 2, 5, 10, 20, 50, 100)],
    )

    def draw() -> None:
        rounds, _, training_errors, losses, *_ = np.array(rows).T
        left, right = panels(2, width=4.8)
        left.plot(rounds, losses, label="mean loss")
        left.plot(rounds, training_errors, label="training error")
        left.plot(rounds, bounds, "--", color=GREY, label="exp(−2 Σ γ²)")
        left.legend(frameon=False)
        _round_axis(left, "The loss holds the error down")
        right.plot(rounds, errors, ".")
        right.axhline(0.5, color=GREY, linestyle=":")
        right.set(xlabel="round", ylim=(0, 0.55), title="Each stump's weighted error ε")

    yield draw


@experiment(*FITTING, "margins")
def growing_margins(mine: Mine) -> Exhibits:
    """What goes on changing once the training error is 0."""
    data = _arc()
    model = _fit(mine, data.X, data.y, 400)
    yield _margin_table(mine, "Margins on the arc", model, data, [1, 5, 10, 30, 100, 400])

    def draw() -> None:
        left, right = panels(2, width=4.6, height=3.8)
        _draw_margins(mine, model, data, [5, 30, 400], left)
        _draw_vote(mine, model, "After 400 rounds, with the true arc", right)
        right.scatter(*data.X.T, c=_colours(data.y), s=14)
        angles = np.linspace(0, np.pi / 2, 60)
        right.plot(*np.sqrt(SQUARED_RADIUS) * np.array([np.cos(angles), np.sin(angles)]), "k:")

    yield draw


@experiment("exponential_derivatives", *FITTING, "margins")
def label_noise(mine: Mine, full: bool = False) -> Exhibits:
    """The arc with wrong training labels. Slow code gets fewer samples, unless `full`."""
    flips, rounds, shown = [0, 10, 20], [1, 2, 3, 5, 10, 20, 40, 80, 150, 300], [10, 300]

    def measure(seed: int, flipped: int) -> list[list[float]]:
        X, y, X_test, y_test, _ = _arc(seed)
        y[:flipped] *= -1  # the rows are in random order already
        model = _fit(mine, X, y, rounds[-1])
        curve = []
        for m in rounds:
            margins = _margins(mine, model[:m], X, y)
            losses = _row_losses(mine, margins * sum(alpha for alpha, _ in model[:m]))
            test_error = _error(_margins(mine, model[:m], X_test, y_test))
            share = losses[:flipped].sum() / losses.sum()
            curve.append([_error(margins), test_error, margins.min(), share])
        return curve

    seeds = progress(range(6), "Samples", seconds=None if full else 25)
    runs = [[measure(seed, flipped) for flipped in flips] for seed in seeds]
    curves = dict(zip(flips, np.mean(runs, axis=0), strict=True))
    measures = ["training error", "test error", "smallest margin", "weight on flipped rows"]
    yield Table(
        f"Wrong labels on the arc: the mean of {len(runs)} samples",
        ["flipped", "rounds", *measures],
        [[f"{k}%", m, *curves[k][rounds.index(m)].round(3)] for k in flips for m in shown],
        note="" if len(runs) == 6 else CUT_SHORT,
    )

    def draw() -> None:
        axes = panels(3, width=3.6)
        for ax, column in zip(axes, (0, 1, 3), strict=True):
            for flipped, curve in curves.items():
                ax.plot(rounds, curve[:, column], label=f"{flipped}% flipped")
            _round_axis(ax, measures[column].capitalize())
        axes[2].legend(frameon=False, loc="lower right", bbox_to_anchor=(1, 0.08))

    yield draw


@experiment(*FITTING, "margins")
def digits(mine: Mine) -> Exhibits:
    """Handwritten threes (-1) against eights (+1)."""
    X, labels, X_test, test_labels, _ = datasets.digits()
    data = datasets.Data(X, 2 * labels - 1, X_test, 2 * test_labels - 1)
    model = _fit(mine, X, data.y, 100)
    yield _margin_table(mine, "Threes against eights", model, data, [1, 5, 10, 20, 50, 100])

    def draw_model() -> None:
        left, right = panels(2, width=4.6, height=3.6)
        _draw_margins(mine, model, data, [5, 20, 100], left)
        pulls = np.zeros(64)
        for alpha, stump in model:
            pulls[stump.feature] += alpha * float(stump.right.value)
        limit = abs(pulls).max()
        image = right.imshow(pulls.reshape(8, 8), cmap="RdBu_r", vmin=-limit, vmax=limit)
        right.figure.colorbar(image, label="sum of α, signed")
        right.set(title="Ink here says eight (red) or three (blue)", xticks=[], yticks=[])

    def draw_images() -> None:
        margins = _margins(mine, model, X, data.y)
        order = np.argsort(margins)
        axes = panels(8, 2, width=1.15, height=1.35)
        for ax, row in zip(axes, [*order[:8], *order[-8:]], strict=True):
            ax.imshow(X[row].reshape(8, 8), cmap="gray_r")
            ax.set_title(f"{8 if labels[row] else 3}: {margins[row]:.2f}", size=10)
            ax.axis("off")
        axes[0].figure.suptitle("Label and margin: the smallest (top) and the largest (bottom)")

    yield draw_model
    yield draw_images


def _arc(seed: int = 0) -> datasets.Data:
    """100 points of a grid, labelled +1 outside a quarter circle. The other 300 are the test."""
    # Whole-number features keep the candidates few, and so plain loops fast.
    grid = np.indices((SIDE, SIDE), dtype=float).reshape(2, -1).T
    X = np.random.default_rng(seed).permutation(grid)
    y = np.sign((X**2).sum(axis=1) - SQUARED_RADIUS)
    return datasets.Data(X[:100], y[:100], X[100:], y[100:])


def _fit(mine: Mine, X: Array, y: Array, n_rounds: int) -> Model:
    return [(float(alpha), stump) for alpha, stump in mine.fit_adaboost(X, y, n_rounds)]


def _margins(mine: Mine, model: Model, X: Array, y: Array) -> Array:
    return np.asarray(mine.margins(model, X, y), dtype=float)


def _row_losses(mine: Mine, signed_scores: Array) -> Array:
    """The loss at each value of y × score, read from the student's h."""
    _, h = mine.exponential_derivatives(np.ones(len(signed_scores)), signed_scores)
    return np.asarray(h, dtype=float)


def _error(margins: Array) -> float:
    """A drawn vote counts as wrong, whichever way it was rounded."""
    return float(np.mean(margins <= 1e-12))


def _margin_table(
    mine: Mine, title: str, model: Model, data: datasets.Data, rounds: list[int]
) -> Table:
    rows = []
    for m in rounds:
        train = _margins(mine, model[:m], data.X, data.y)
        test = _margins(mine, model[:m], data.X_test, data.y_test)
        rows.append([m, *np.round([_error(train), _error(test), train.min(), train.mean()], 3)])
    columns = ["rounds", "training error", "test error", "smallest margin", "mean margin"]
    return Table(title, columns, rows)


def _draw_margins(
    mine: Mine, model: Model, data: datasets.Data, rounds: list[int], ax: Any
) -> None:
    for m in rounds:
        ax.ecdf(_margins(mine, model[:m], data.X, data.y), label=f"{m} rounds")
    ax.axvline(0, color=GREY, linestyle=":")
    ax.set(title="Training margins", xlabel="margin", ylabel="share of rows at or below it")
    ax.legend(frameon=False, loc="lower right")


def _draw_vote(mine: Mine, model: Model, title: str, ax: Any) -> None:
    """Shade each point of the arc's grid by the class that `model` gives it."""
    grid = np.indices((SIDE, SIDE), dtype=float).reshape(2, -1).T
    positive = _margins(mine, model, grid, np.ones(len(grid))) > 0
    shades = np.where(positive.reshape(SIDE, SIDE).T[..., None], (249, 224, 206), (220, 235, 245))
    ax.imshow(shades, origin="lower")
    ticks = range(0, SIDE, 5)
    ax.set(title=title, xlabel="x0", ylabel="x1", xticks=ticks, yticks=ticks)


def _colours(y: Array) -> Array:
    return np.where(y > 0, ORANGE, BLUE)


def _round_axis(ax: Any, title: str) -> None:
    ax.set(title=title, xlabel="round", xscale="log")
    ax.xaxis.set_major_formatter("{x:g}")
