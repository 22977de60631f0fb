"""Which written answers match."""

import random
import unicodedata

import pytest

from grovelab.course.rubrics import read_questions
from grovelab.pages.same_work import passages, same_work_as
from grovelab.samework.matches import REFERENCE, grouped
from grovelab.samework.written import phrases_in, same_answers
from tools import samples

ENGLISH = (
    "Every time the vote gets a flipped row wrong its weight goes up again, so after a while the "
    "stumps spend nearly all their effort on rows that nobody could predict, and the test error "
    "creeps back up although the training loss keeps falling."
)
KOREAN = (
    "라벨이 뒤집힌 행은 투표가 틀릴 때마다 가중치가 다시 커지기 때문에 시간이 지나면 그루터기들이 "
    "아무도 맞힐 없는 행에 거의 모든 노력을 쓰게 되고 훈련 손실은 계속 줄어드는데도 시험 오차는 "
    "조금씩 다시 올라가는 것을 표에서 확인할 있었습니다."
)
CHINESE = (
    "每当投票把标签被翻转的行分错时它的权重就会再次增大，所以过了一段时间以后树桩几乎把全部精力都花在"
    "没有人能够预测的行上，虽然训练损失不断下降但是测试误差却慢慢回升。"
)


def own_words(seed, count=40):
    return " ".join(random.Random(seed).choices(ENGLISH.split(), k=count))


def matched(answers, model="", lesson=""):
    matches = same_answers("why", answers, model, set(phrases_in(lesson)))
    return [[side.student for side in match.exhibits] for match in matches]


@pytest.mark.parametrize(
    "answer, copy",
    [
        (ENGLISH, ENGLISH.upper().replace(" ", "\n").replace(",", " -")),
        (ENGLISH, ENGLISH.replace("nearly", "**almost**").replace("creeps", "climbs")),
        (ENGLISH, f"{own_words(1, 300)} {ENGLISH}"),
        (KOREAN, unicodedata.normalize("NFD", KOREAN)),
        (CHINESE, f"我认为，{CHINESE}"),
    ],
    ids=["layout", "two words", "padded", "Korean", "Chinese"],
)
def test_a_disguised_answer_is_found(answer, copy):
    assert matched({"a": answer, "b": own_words(0), "c": copy}) == [["a", "c"]]


@pytest.mark.parametrize(
    "common",
    [
        "No, because a mislabelled row gets heavier in every round.",
        "I do not know. " * 50,
        f"$$\\text{{{ENGLISH}}}$$",
        f"```\n{ENGLISH}\n```",
        "\n".join(f"| {word} | 0.5 |" for word in ENGLISH.split()),
        "\n".join(f"{word}\t0.5" for word in ENGLISH.split()),
    ],
    ids=["short", "repeated", "formula", "code", "table", "pasted table"],
)
def test_what_right_answers_share_anyway_does_not_count(common):
    assert matched({"a": common, "b": common}) == []


def test_the_questions_own_words_do_not_count():
    answers = {student: f"> {ENGLISH}\n\n{own_words(student)}" for student in "ab"}
    assert matched(answers) == [["a", "b"]]
    assert matched(answers, lesson=ENGLISH) == []


def test_a_passage_that_many_unrelated_answers_have_does_not_count():
    answers = {str(n): f"{ENGLISH} {own_words(n, 200)}" for n in range(6)}
    assert matched(answers | {"only that": ENGLISH}) == []


@pytest.mark.parametrize("assignment", samples.COURSE.assignments)
def test_every_model_answer_is_recognised(assignment):
    lesson = samples.notebook(assignment, {})["cells"]
    given = "\n".join("".join(cell["source"]) for cell in lesson)
    for question in read_questions(samples.COURSE, assignment):
        answers = {"copy": question.model_answer, "quoted": question.prompt}
        assert matched(answers, question.model_answer, given) == [[REFERENCE, "copy"]]


def test_the_shared_passage_is_picked_out():
    answers = {"a": f"One: {ENGLISH} Done", "b": f"Two: {ENGLISH}"}
    [match] = same_answers("why", answers, "", set())
    pieces = [("One: ", False), (ENGLISH[:-1], True), (". Done", False)]
    assert list(passages(match.exhibits[0])) == pieces


def test_a_huge_answer_is_compared_and_shown_by_its_start():
    huge = ENGLISH + " $ ` |" * 1_000_000
    [match] = same_answers("why", {"a": huge, "b": huge}, "", set())
    assert sum(len(text) for text, _ in passages(match.exhibits[0])) < 7000


def test_a_student_is_named_only_beside_those_whom_they_match_and_a_long_list_is_cut():
    crowd = [f"s{n:02}" for n in range(30)]
    groups = grouped(
        [
            *same_answers("one", dict.fromkeys(crowd, ENGLISH), "", set()),
            *same_answers("two", dict.fromkeys(["s29", "friend"], KOREAN), "", set()),
        ]
    )
    assert [len(group.students) for group in groups] == [31]
    named = same_work_as(groups)
    assert named["friend"] == ["s29"]
    assert named["s00"] == [*crowd[1:11], "(and others)"]
