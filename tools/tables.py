"""The lectures' 32 tables, computed from the reference: `python -m tools.tables`."""

import inspect
import sys
import time

from grovekit import lectures
from grovekit.experiments import hw1_trees as hw1
from grovekit.experiments import hw2_pruning as hw2
from grovekit.experiments import hw3_boosting as hw3
from grovekit.experiments.runner import Experiment
from grovekit.experiments.tables import Table
from solutions import hw1_trees, hw2_pruning, hw3_boosting

# The experiments that show a lecture's table, by the reference that they run on.
EXPERIMENTS = {
    hw1_trees: (
        hw1.impurity_curves,
        hw1.two_splits,
        hw1.depth,
        hw1.stopping_rules,
        hw1.boundaries,
        hw1.staircase,
        hw1.rotation,
        hw1.regression,
        hw1.importance,
        hw1.cardinality_bias,
        hw1.instability,
        hw1.bagging,
    ),
    hw2_pruning: (hw2.five_prices,),
    hw3_boosting: (
        hw3.pulls,
        hw3.growing_fit,
        hw3.learning_rates,
        hw3.outliers,
        hw3.classification,
        hw3.leaf_penalty,
        hw3.depth,
        hw3.sampling,
        hw3.stopping,
        hw3.bias_and_variance,
        hw3.forest_or_boosting,
        hw3.extrapolation,
    ),
}


def has_time_limit(experiment: Experiment) -> bool:
    return "full" in inspect.signature(experiment.run).parameters


def compute_tables() -> dict[str, Table]:
    """Every table by name, in the lectures' order. No picture is drawn, and no time limit holds."""
    tables = {}
    for reference, experiments in EXPERIMENTS.items():
        for experiment in experiments:
            options = {"full": True} if has_time_limit(experiment) else {}
            for exhibit in experiment.exhibits(vars(reference), **options):
                if isinstance(exhibit, Table):
                    tables[exhibit.lecture] = exhibit
    return {name: tables[name] for name in lectures.table_names()}


def is_reproduced(table: Table) -> bool:
    return table.outcomes().keys() <= {"agrees", "tie"}


def main() -> None:
    started = time.process_time()
    tables = compute_tables()
    seconds = time.process_time() - started
    for name, table in tables.items():
        print(f"{name}: {'reproduced' if is_reproduced(table) else 'NOT REPRODUCED'}\n{table}\n")
    reproduced = sum(map(is_reproduced, tables.values()))
    print(f"{reproduced} of {len(tables)} tables reproduced, in {seconds:.1f} s of CPU.")
    sys.exit(reproduced < len(tables))


if __name__ == "__main__":
    main()
