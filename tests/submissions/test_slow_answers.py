"""Time that runs out only on the lecture's 600 rows is charged to the function that spent it."""

import json

import pytest

from courses import run
from tools import samples

HW = "hw1_trees"
CRAWLING = """
quick_{task} = {task}

def {task}(X, y, *args, **kwargs):
    for _ in range(10**12 if len(y) > 500 else 0):
        pass
    return quick_{task}(X, y, *args, **kwargs)
"""


def grow_tree_when_slow(task, folder):
    script = folder / f"{HW}.py"
    script.write_text("\n\n".join([*samples.answers(HW).values(), CRAWLING.format(task=task)]))
    done = run("grovelab", "score", HW, script, "--json", cwd=folder)
    tasks = json.loads(done.stdout)["submissions"][0]["tasks"]
    grow_tree = tasks.pop("grow_tree")
    assert {other["status"] for other in tasks.values()} == {"passed"}
    return grow_tree


def test_a_slow_earlier_function_costs_its_caller_nothing(tmp_path):
    grow_tree = grow_tree_when_slow("best_split", tmp_path)
    assert grow_tree["status"] == "passed" and "best_split" in grow_tree["stand_ins"]
    assert "ran out of time" in grow_tree["feedback"]


@pytest.mark.slow
def test_stand_ins_do_not_save_a_task_that_is_slow_itself(tmp_path):
    grow_tree = grow_tree_when_slow("grow_tree", tmp_path)
    assert grow_tree["status"] == "failed" and "limit of 3 s" in grow_tree["feedback"]


CAREFUL_LOOP = """
def exact_split(x, g, h, lam, min_leaf):
    order = np.argsort(x)
    x, g, h = x[order], g[order], h[order]
    G, H, best, left_g, left_h = g.sum(), h.sum(), None, 0.0, 0.0
    for i in range(len(x) - 1 if g.any() else 0):
        left_g, left_h = left_g + g[i], left_h + h[i]
        if np.isclose(x[i], x[i + 1], 0, 0) or min(i + 1, len(x) - i - 1) < min_leaf:
            continue
        right = (G - left_g) ** 2 / (H - left_h + lam)
        gain = left_g**2 / (left_h + lam) + right - G**2 / (H + lam)
        if gain > (best[1] if best else 0):
            best = x[i], gain
    return best
"""


@pytest.mark.slow
def test_a_right_loop_that_needs_most_of_the_limit_passes_on_this_machine(tmp_path):
    (tmp_path / "a.py").write_text(CAREFUL_LOOP)
    done = run("grovelab", "score", "hw5", "a.py", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["submissions"][0]["tasks"]["exact_split"]["status"] == "passed"
