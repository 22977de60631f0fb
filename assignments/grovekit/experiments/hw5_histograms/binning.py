"""What binning keeps of a feature, and what it loses."""

import numpy as np

from grovekit import datasets
from grovekit.experiments.hw5_histograms.calls import (
    HISTOGRAM_TASKS,
    MIN_LEAF,
    TREE_TASKS,
    histogram_of,
    mean_tree,
)
from grovekit.experiments.measures import accuracy, mean_squared_error
from grovekit.experiments.progress import progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import BLUE, GREY, ORANGE, panels
from grovekit.records import Array


@experiment("bin_edges", "bin_values", "build_histogram")
def bin_counts(mine: Mine) -> Exhibits:
    """One skewed feature in 16 bins of equal width, and in 16 quantile bins."""
    data = datasets.breast_cancer()
    x = data.X[:, data.features.index("area error")]
    histograms = {
        "equal width": histogram_of(mine, x, data.y, np.linspace(x.min(), x.max(), 17)[1:-1])[:-1],
        "quantiles": histogram_of(mine, x, data.y, np.asarray(mine.bin_edges(x, 16)))[:-1],
    }
    yield Table(
        f'The feature "area error" of {len(x)} breast masses, in 16 bins',
        ["edges", "rows in the fullest bin", "empty bins"],
        [[name, h[:, 2].max(), np.sum(h[:, 2] == 0)] for name, h in histograms.items()],
    )

    def draw() -> None:
        for ax, (name, histogram) in zip(panels(2), histograms.items(), strict=True):
            # With g = -y, a bin's sum of g is minus its number of ones.
            bins, ones = np.arange(len(histogram)), -histogram[:, 0]
            ax.bar(bins, histogram[:, 2] - ones, bottom=ones, color=BLUE, label="benign")
            ax.bar(bins, ones, color=ORANGE, label="malignant")
            ax.set(title=f"Edges by {name}", xlabel="bin", ylabel="rows", xticks=bins[::3])
            ax.set_ylim(0, 1.2 * histogram[:, 2].max())
            ax.legend(frameon=False, ncols=2, loc="upper right")

    yield draw


@experiment("exact_split", *HISTOGRAM_TASKS)
def gain_kept(mine: Mine) -> Exhibits:
    """The histogram search's gain as a share of the exact one's, on 30 real features."""
    X, y, *_ = datasets.breast_cancer()
    exact = np.array([mine.exact_split(x, -y, np.ones(len(y)), 0, MIN_LEAF)[1] for x in X.T])

    def gain(x: Array, edges: Array) -> float:
        split = mine.best_histogram_split(histogram_of(mine, x, y, edges), 0, MIN_LEAF)
        return 0.0 if split is None else float(split[2])

    rows = []
    for max_bins in progress([2, 4, 8, 16, 32, 64, 128, 512], "Searching"):
        kept = np.array([gain(x, np.asarray(mine.bin_edges(x, max_bins))) for x in X.T]) / exact
        rows.append([max_bins, *np.round(100 * np.array([kept.mean(), kept.min()]), 1)])
    yield Table(
        "Percentage of the exact gain that the bins keep, at the root of the breast cancer data",
        ["max_bins", "mean over the 30 features", "worst feature"],
        rows,
    )


@experiment(*TREE_TASKS)
def bins_and_error(mine: Mine) -> Exhibits:
    """Single trees with few and with many bins, on a noisy curve and on real data."""
    wave, cancer = datasets.wave(), datasets.breast_cancer()
    fits, rows = {}, []
    for max_bins in progress([2, 4, 8, 16, 32, 64, 128, 512], "Growing"):
        tree = mean_tree(mine, wave.X, wave.y, 8, max_bins)
        fits[max_bins] = tree.predict(wave.X_test)
        classifier = mean_tree(mine, cancer.X, cancer.y, 3, max_bins)
        rows.append(
            [
                max_bins,
                round(mean_squared_error(tree.predict(wave.X), wave.y), 4),
                round(mean_squared_error(fits[max_bins], wave.y_test), 4),
                round(accuracy(classifier.predict(cancer.X_test), cancer.y_test), 3),
            ]
        )
    yield Table(
        "One tree for each number of bins",
        ["max_bins", "wave: training error", "wave: error from truth", "cancer: test accuracy"],
        rows,
        note="Errors are mean squared errors. Ties between splits can move the accuracies.",
    )

    def draw() -> None:
        for ax, max_bins in zip(panels(3, width=3.4, height=3), (4, 32, 512), strict=True):
            ax.scatter(wave.X, wave.y, s=3, color="#BBBBBB")
            ax.plot(wave.X_test, wave.y_test, "--", color=GREY, label="truth")
            ax.plot(wave.X_test, fits[max_bins], color=BLUE, label="your tree")
            ax.set(title=f"max_bins = {max_bins}", xlabel="x", ylabel="y")
            ax.legend(frameon=False, loc="upper left")

    yield draw
