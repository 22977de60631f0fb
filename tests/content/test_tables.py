"""The lectures' tables, read from what the solved notebooks show a student."""

import re

import pytest

from grovekit import lectures
from grovekit.experiments import hw2_pruning
from tools import samples, tables

TIE_CELLS = {
    ("leaf_penalty", 3, "test_log_loss"): 0.324106,
    ("forest_vs_boosting", 0, "test_accuracy"): 0.8796,
    ("forest_vs_boosting", 0, "minus_bayes"): -0.0168,
}


@pytest.fixture
def shown(solved):
    """Each lecture table on show, as (name, its experiment's module and name, its HTML)."""
    return [
        (name, (assignment, re.match(r"lab\.(\w+)", cell.source)[1]), output.data["text/html"])
        for assignment in samples.COURSE.assignments
        for cell in solved(assignment).cells
        for output in cell.get("outputs", ())
        if (name := output.get("metadata", {}).get("lecture_table"))
    ]


def test_all_32_tables_are_reproduced_to_six_decimals_but_for_three_tie_cells(shown):
    assert sorted(name for name, *_ in shown) == sorted(lectures.table_names())
    assert len(shown) == 32
    different = {}
    for name, _, html in shown:
        assert "Yours agree" in html, name
        printed = lectures.table(name)
        rows = re.findall(r"<tr>(<td>.*?)</tr>", html)
        for i, (row, figures) in enumerate(zip(rows, printed["rows"], strict=True)):
            cells = [text.strip() for text in re.findall(r"<td>([^<]*)", row)]
            if isinstance(figures[0], str) or name == "importance":  # labels, in our own words
                cells[0] = str(figures[0])
            for column, text, figure in zip(printed["columns"], cells, figures, strict=True):
                mine = (
                    text if isinstance(figure, str) else float({"yes": 1, "no": 0}.get(text, text))
                )
                if mine != figure:
                    different[name, i, column] = mine
    assert different == TIE_CELLS


def test_the_tables_command_runs_exactly_the_experiments_that_show_a_table(shown):
    listed = {
        (reference.__name__.removeprefix("solutions."), experiment.run.__name__)
        for reference, experiments in tables.EXPERIMENTS.items()
        for experiment in experiments
    }
    assert listed == {experiment for _, experiment, _ in shown}


def test_the_tables_command_fails_on_a_wrong_reference(monkeypatch, capsys):
    monkeypatch.setattr(tables, "EXPERIMENTS", {tables.hw2_pruning: [hw2_pruning.five_prices]})
    monkeypatch.setattr(lectures, "table_names", lambda: ["pruning"])
    monkeypatch.setattr(tables.hw2_pruning, "prune", lambda tree, *_: tree)
    with pytest.raises(SystemExit) as stopped:
        tables.main()
    assert stopped.value.code
    assert "pruning: NOT REPRODUCED" in capsys.readouterr().out
