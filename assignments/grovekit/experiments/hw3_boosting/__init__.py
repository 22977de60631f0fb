"""The experiments of hw3_boosting. Those with a time limit run everything with `full=True`."""

from grovekit.experiments.hw3_boosting.classification import classification, real_data, stopping
from grovekit.experiments.hw3_boosting.forests import bias_and_variance, forest_or_boosting
from grovekit.experiments.hw3_boosting.losses import newton_step, pulls
from grovekit.experiments.hw3_boosting.regression import (
    extrapolation,
    growing_fit,
    learning_rates,
    outliers,
)
from grovekit.experiments.hw3_boosting.restraints import depth, leaf_penalty, sampling

__all__ = [
    "bias_and_variance",
    "classification",
    "depth",
    "extrapolation",
    "forest_or_boosting",
    "growing_fit",
    "leaf_penalty",
    "learning_rates",
    "newton_step",
    "outliers",
    "pulls",
    "real_data",
    "sampling",
    "stopping",
]
