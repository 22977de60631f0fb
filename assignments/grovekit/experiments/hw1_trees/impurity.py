"""The three impurities of a class label, and how they rank splits."""

import numpy as np

from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import GREY, panels
from grovekit.records import Array

CRITERIA = ("gini", "entropy", "misclassification")


@experiment(*CRITERIA)
def impurity_curves(mine: Mine) -> Exhibits:
    """Each impurity against the share of ones."""

    def impurities(percent: int) -> list[float]:
        y = _labels(percent, 100 - percent)
        return [float(getattr(mine, name)(y)) for name in CRITERIA]

    rows = [[percent / 100, *impurities(percent)] for percent in (0, 10, 30, 50, 70, 90, 100)]
    yield Table("Impurity by share of ones", ["p", *CRITERIA], rows, "impurity_values")

    def draw() -> None:
        p, curves = np.linspace(0, 1, 101), np.array([impurities(k) for k in range(101)])
        ax = panels(width=6.6)
        ax.plot(p, curves, label=CRITERIA)
        ax.plot(p, curves[:, 1] / 2, "--", color=GREY, label="entropy / 2")
        ax.set(xlabel="share of ones, p", ylabel="impurity")
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))

    yield draw


@experiment(*CRITERIA, "split_gain")
def two_splits(mine: Mine) -> Exhibits:
    """Two ways to split 400 ones and 400 zeros, judged by each impurity."""
    counts = {"A": (300, 100, 100, 300), "B": (200, 400, 200, 0)}
    yield Table(
        "Two splits of one node",
        ["split", "left ones", "left zeros", "right ones", "right zeros"],
        [[name, *sides] for name, sides in counts.items()],
        "two_splits_counts",
    )

    def gain(name: str, split: str) -> float:
        left, right = _labels(*counts[split][:2]), _labels(*counts[split][2:])
        y = np.concatenate([left, right])
        return float(mine.split_gain(y, np.arange(len(y)) < len(left), getattr(mine, name)))

    rows = []
    for name in CRITERIA:
        a, b = gain(name, "A"), gain(name, "B")
        rows.append([name, a, b, "tie" if abs(a - b) < 1e-9 else "A" if a > b else "B"])
    columns = ["criterion", "gain of A", "gain of B", "preferred"]
    yield Table("Their gains", columns, rows, "two_splits_gain")

    def draw() -> None:
        for ax, name in zip(panels(2), ("gini", "misclassification"), strict=True):
            curve = np.array([getattr(mine, name)(_labels(k, 60 - k)) for k in range(61)], float)
            ax.plot(np.linspace(0, 1, 61), curve, color=GREY)
            for split, sides in counts.items():
                shares = [ones / (ones + zeros) for ones, zeros in (sides[:2], sides[2:])]
                heights = [curve[round(60 * share)] for share in shares]
                (chord,) = ax.plot(shares, heights, "o-", label=f"children of {split}")
                ax.plot(0.5, curve[30] - gain(name, split), "D", color=chord.get_color())
            ax.plot([0.5, 0.5], [0, curve[30]], ":", color=GREY, zorder=0)
            ax.set(title=name, xlabel="share of ones, p", ylabel="impurity")
            ax.legend(frameon=False, loc="lower left", bbox_to_anchor=(0.08, 0), fontsize=9)

    yield draw


def _labels(ones: int, zeros: int) -> Array:
    return np.repeat([1.0, 0.0], [ones, zeros])
