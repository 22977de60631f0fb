"""The experiments of hw5_histograms."""

from grovekit.experiments.hw5_histograms.binning import bin_counts, bins_and_error, gain_kept
from grovekit.experiments.hw5_histograms.cost import doubling, search_cost
from grovekit.experiments.hw5_histograms.missing import changed_habits, missing_values, surrogates

__all__ = [
    "bin_counts",
    "bins_and_error",
    "changed_habits",
    "doubling",
    "gain_kept",
    "missing_values",
    "search_cost",
    "surrogates",
]
