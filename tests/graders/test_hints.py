"""A false hint is worse than none."""

import json

from courses import run
from tools import samples


def test_one_case_in_common_with_a_known_mistake_does_not_give_its_hint(tmp_path):
    code = samples.answers("hw1_trees")
    # Not in the catalogue. On one case it fails just as skipping the last candidate does.
    code["best_split"] = code["best_split"].replace("min_leaf: int = 1", "min_leaf: int = 2")
    script = tmp_path / "hw1_trees.py"
    script.write_text("\n\n".join(code.values()))
    done = run("grovelab", "score", "hw1_trees", script, "--json", "--seed", 1, cwd=tmp_path)
    task = json.loads(done.stdout)["submissions"][0]["tasks"]["best_split"]
    assert (task["status"], task["mistake_id"]) == ("failed", "stops_early+default:min_leaf")
