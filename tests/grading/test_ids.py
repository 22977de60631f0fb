"""A result says what happened in ids, whatever its sentences are."""

import json

import pytest

from courses import run
from grovelab.checks import Mistake
from grovelab.grading import feedback
from grovelab.results import Cause, Failure, TaskResult
from tools import samples

HW = "hw4_adaboost"


def test_causes_mistakes_and_remarks_have_ids(tmp_path):
    mistake = samples.mistakes(HW)[0]
    code = samples.answers(HW) | samples.mistaken_answer(HW, mistake)
    code["stump_weight"] = "def stump_weight(error):\n    return stump_weight(error)"
    (tmp_path / "mine.py").write_text("\n".join(code.values()))
    done = run("grovelab", "score", HW, "mine.py", "--json", cwd=tmp_path)
    (result,) = json.loads(done.stdout)["submissions"]
    tasks = result["tasks"]
    assert tasks[mistake.task]["mistake_id"] == mistake.id
    assert tasks[mistake.task]["failure"]["cause"] == "wrong_result"
    assert tasks["stump_weight"]["failure"]["cause"] == "endless_recursion"
    assert tasks["fit_adaboost"]["stand_in_reason"] == "wrong"
    assert [remark["id"] for remark in result["remarks"]] == ["file_chosen", "answer_misplaced"]


def test_a_mistakes_id_is_its_own_and_outlives_its_wording():
    ids = [m.id for name in samples.COURSE.assignments for m in samples.mistakes(name)]
    assert len(set(ids)) == len(ids)
    assert Mistake("a", "one hint", "+", "-").id == Mistake("a", "another", "+", "-").id


@pytest.mark.parametrize(
    "cause", sorted({*Cause} - {Cause.EXCEPTION, Cause.SYNTAX_ERROR, Cause.NOT_RUN})
)
def test_each_cause_without_an_exception_of_its_own_has_a_sentence(cause):
    text = feedback.on_task(TaskResult("failed", 0, 1, failure=Failure(cause, "f()", "1")))
    assert "  why:  " in text or "  got:  " in text
