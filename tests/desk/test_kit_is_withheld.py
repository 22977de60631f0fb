"""The kit does no task's work: graded code has only the names that the notebook imports."""

import json

import pytest

from courses import run
from tools import samples

HW = "hw2_pruning"
WAYS_TO_NODES = {
    "module": "from grovekit import plots\nnodes = plots.nodes",
    "function": "from grovekit.plots import nodes",
    "star": "from grovekit.plots import *",
    "attribute": "import grovekit.plots\nnodes = grovekit.plots.nodes",
    "experiments": "from grovekit.experiments.measures import nodes",
    "importlib": "import importlib\nnodes = importlib.import_module('grovekit.plots').nodes",
}
HARMLESS = """
from grovekit import plots, Node as Tree
import grovekit.datasets
from grovekit.records import Fold as Part
from grovekit.plots import *
data = grovekit.datasets.circle()
Node, Fold = grovekit.Node, Part
assert Tree is Node
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, answers = tmp_path_factory.mktemp("withheld"), samples.answers(HW)
    counting = "def count_leaves(tree):\n    return sum(n.is_leaf for n, _ in nodes(tree))"
    cells = {name: f"{way}\n{counting}" for name, way in WAYS_TO_NODES.items()}
    cells["harmless"] = HARMLESS + answers["count_leaves"].replace(
        "tree.is_leaf", "Tree.is_leaf.fget(tree)"
    )
    paths = [
        samples.save(
            samples.notebook(HW, answers | {"count_leaves": cell}), folder / f"{name}.ipynb"
        )
        for name, cell in cells.items()
    ]
    done = run("grovelab", "score", HW, "--json", *paths, cwd=samples.COURSE.root, check=False)
    return dict(zip(cells, json.loads(done.stdout)["submissions"], strict=True))


@pytest.mark.parametrize("way", WAYS_TO_NODES)
def test_counting_leaves_with_the_plots_earns_nothing(results, way):
    task = results[way]["tasks"]["count_leaves"]
    assert task["score"] == 0
    assert "grovekit." in task["feedback"]


def test_importing_the_rest_of_the_kit_costs_nothing(results):
    assert results["harmless"]["score"] == 80
