"""What the exact and the histogram search cost."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from grovekit.experiments.hw5_histograms.calls import HISTOGRAM_TASKS, MIN_LEAF
from grovekit.experiments.progress import CUT_SHORT, progress
from grovekit.experiments.runner import Exhibits, Mine, experiment
from grovekit.experiments.tables import Table
from grovekit.plots import panels
from grovekit.records import Array


@experiment("exact_split")
def doubling(mine: Mine, full: bool = False) -> Exhibits:
    """How the time of `exact_split` grows when the rows double."""
    sizes = [500 * 2**k for k in range(8)]
    rows: list[list[Any]] = []
    for n in progress(sizes, "Timing", None if full else 2):
        now = _milliseconds(mine.exact_split, *_node(n), 1.0, MIN_LEAF)
        rows.append([n, now, round(now / rows[-1][1], 1) if rows else ""])
    yield Table(
        "Processor time of one exact search",
        ["rows", "milliseconds", "times the line above"],
        rows,
        note=CUT_SHORT if len(rows) < len(sizes) else "",
    )


@experiment("exact_split", *HISTOGRAM_TASKS, "sibling_histogram")
def search_cost(mine: Mine, full: bool = False) -> Exhibits:
    """The time of each step in searching one feature of one node, exactly and with 64 bins."""

    def measure(n: int) -> list[float]:
        x, g, h = _node(n)
        edges = np.asarray(mine.bin_edges(x, 64))
        bins, n_bins = np.asarray(mine.bin_values(x, edges)).astype(int), len(edges) + 2
        parent = np.asarray(mine.build_histogram(bins, g, h, n_bins))
        child = np.asarray(mine.build_histogram(bins[::2], g[::2], h[::2], n_bins))
        return [
            n,
            _milliseconds(mine.exact_split, x, g, h, 1.0, MIN_LEAF),
            _milliseconds(lambda: (mine.bin_edges(x, 64), mine.bin_values(x, edges))),
            _milliseconds(mine.build_histogram, bins, g, h, n_bins),
            _milliseconds(mine.best_histogram_split, parent, 1.0, MIN_LEAF),
            _milliseconds(mine.sibling_histogram, parent, child),
        ]

    sizes = [100 * 4**k for k in range(6)]
    rows = [measure(n) for n in progress(sizes, "Timing", None if full else 4)]
    steps = ["exact search", "binning (once)", "building", "scanning", "subtracting"]
    yield Table(
        "Milliseconds of processor time, for one feature and 64 bins",
        ["rows", *steps],
        rows,
        note=CUT_SHORT if len(rows) < len(sizes) else "",
    )

    def draw() -> None:
        n, exact, _, building, scanning, _ = np.array(rows).T
        ax = panels(width=6)
        ax.loglog(n, exact, "o-", label="exact search")
        ax.loglog(n, building + scanning, "s-", label="histogram: building + scanning")
        ax.loglog(n, scanning, ":", label="scanning alone")
        ax.set(xlabel="rows in the node", ylabel="milliseconds", title="The cost of one search")
        ax.legend(frameon=False)

    yield draw


def _node(n: int) -> tuple[Array, Array, Array]:
    """`x, g, h` for n rows whose values all differ."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=n)
    return x, np.sign(x - 0.5) + rng.normal(size=n), np.ones(n)


def _milliseconds(function: Callable[..., Any], *args: Any) -> float:
    """The mean time of a call, to three digits, repeated until a coarse clock can measure it."""
    started, calls = time.process_time(), 0
    while (spent := time.process_time() - started) < 0.04 or not calls:
        function(*args)
        calls += 1
    return float(f"{1000 * spent / calls:.3g}")
