import copy

import matplotlib.pyplot as plt
import numpy as np
import pytest

from grovekit import Node, lectures, selfcheck
from grovekit.experiments.measures import groups
from grovekit.experiments.progress import progress
from grovekit.experiments.runner import experiment
from grovekit.experiments.tables import Table
from grovekit.plots import panels


def table(name, changes=(), note=""):
    """The lecture's own table, but for `changes`: figures by (row, column)."""
    printed = copy.deepcopy(lectures.table(name))
    for (row, column), figure in dict(changes).items():
        printed["rows"][row][column] = figure
    return Table("Title", printed["columns"], printed["rows"], name, note)


def accuracies(*figures):
    return {(row, column): figure for row, figure in enumerate(figures) for column in (1, 2)}


@pytest.mark.parametrize(
    ("name", "changes", "verdict"),
    [
        ("bagging", {}, "Yours agree."),
        ("bagging", {(0, 1): 0.810668}, "Yours agree."),
        ("bagging", {(0, 1): 0.810669}, "Yours differ in 1 of them."),
        ("bagging", {(0, 1): np.nan}, "Yours differ in 1 of them."),
        ("bagging", accuracies(None, None, None, None), "None of yours was run."),
        ("bagging", accuracies(None), "Those of yours that were run agree."),
        ("bagging", accuracies(None, 0.5), "Those of yours that were run differ in 2 of them."),
        ("two_splits_gain", {(0, 0): "our own label"}, "Yours agree."),
        ("two_splits_gain", {(0, 3): "A"}, "Yours differ in 1 of them."),
        ("early_stopping", {(2, 0): 85}, "Yours differ in 1 of them."),
        ("forest_vs_boosting", {}, "Yours agree."),
        ("forest_vs_boosting", {(0, 1): 0.8796, (0, 2): -0.0168}, "Yours agree, except where"),
        ("forest_vs_boosting", {(1, 1): 0.8796}, "Yours differ in 1 of them."),
        ("forest_vs_boosting", {(0, 1): 0.87}, "Yours differ in 1 of them."),
    ],
)
def test_a_tables_verdict(name, changes, verdict):
    shown = table(name, changes)
    assert verdict in str(shown)
    assert verdict in shown.html()
    assert ("font-weight:bold" in shown.html()) == ("differ" in verdict)


def test_a_difference_is_called_a_mistake_only_where_no_tie_is_known_to_explain_it():
    assert "look for a mistake" in str(table("pruning", {(0, 1): 94}))
    assert "mistake" not in str(table("bagging", {(0, 1): 0.8}, "Ties can move any row."))


def test_a_columns_figures_line_up_and_text_stays_text():
    shown = Table("<i>", ["a", "b"], [["<b>", 0.5], ["x", -1e-9], ["y", np.float64(0.125)]])
    assert str(shown).split()[3:] == ["<b>", "0.500", "x", "0.000", "y", "0.125"]
    assert "&lt;i&gt;" in shown.html()
    assert "<td>&lt;b&gt;</td>" in shown.html()


def test_progress_prints_nothing_and_does_one_item_however_short_the_time(capsys):
    assert list(progress("abc", "Working")) == ["a", "b", "c"]
    assert list(progress("abc", "Working", seconds=-1)) == ["a"]
    assert capsys.readouterr() == ("", "")


def test_a_failed_drawing_is_reported_and_leaves_no_figure(capsys, monkeypatch):
    monkeypatch.setattr(selfcheck, "_seen", {"height": ()})

    @experiment("height")
    def drawing(mine):
        yield lambda: panels().plot(mine.height())

    exec("drawing()", {"drawing": drawing, "height": lambda: 1 / 0})
    assert "Look again at height.\n  raised:   ZeroDivisionError" in capsys.readouterr().err
    assert plt.get_fignums() == []
    with pytest.raises(TypeError, match="ful"):
        exec("drawing(ful=True)", {"drawing": drawing, "height": int})


def test_groups_tells_leaves_of_equal_value_apart_and_leaves_the_tree_alone():
    tree = Node(0.5, 0, 1.0, Node(0.0), Node(0.5, 0, 2.0, Node(1.0), Node(0.0)))
    before = copy.deepcopy(tree)
    assert groups(tree, np.array([[1.0], [2.0], [3.0], [4.0]])) == 3
    assert tree == before
