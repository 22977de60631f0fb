"""Which code counts as the same, and when that is more than chance."""

import random

import pytest

from grovelab.samework.code import same_code
from grovelab.samework.matches import REFERENCE, grouped
from grovelab.samework.shapes import Code, Shapes
from tools import samples

ASSIGNMENTS = samples.COURSE.assignments
FUNCTION = """
def task(X, y):
    total = 0
    def visit(X, depth=1):
        return [x * depth for x in X]
    for x in visit(X, depth=2):
        total += helper(x) * len(y)
    return np.log(total)

def helper(x):
    return x + 1
"""
DISGUISED = '''
def plus_one(v: float): return (v
    + 0x1)

def task(rows: Array, labels) -> float:
    """Mine."""
    import numpy
    sum: float = 0  # so far

    def walk(part, level=1):
        return [cell*level for cell in part]
    for row in walk(rows, level=2): sum += plus_one(row)*len(labels)
    return (numpy.log(sum))
    raise NotImplementedError()
'''


def read(*cells, lesson=()):
    return Shapes(["task"], lesson).of(cells).get("task")


def solutions(assignment):
    right = samples.COURSE.graders / assignment / "right"
    return {path.stem: samples.answers(assignment, path.stem) for path in right.glob("*.py")}


def groups_among(assignment, students):
    stub = samples.COURSE.stub(assignment, ".py").read_text("utf-8")
    shapes = Shapes(samples.COURSE.points(assignment), [stub])
    code = {student: shapes.of(cells.values()) for student, cells in students.items()}
    return grouped(same_code(code, shapes.of(samples.answers(assignment).values())))


def made_up(size=100, **shapes):
    """Each task has about ten lines, and is the same for those who give it the same value."""
    return {task: Code("", repr(shape).encode(), size) for task, shape in shapes.items()}


def named(students, reference=None):
    return [group.students for group in grouped(same_code(students, reference or {}))]


def test_names_comments_docstrings_annotations_and_layout_make_no_difference():
    assert read(FUNCTION)[1:] == read(DISGUISED)[1:]
    assert "def plus_one" in read(DISGUISED).source


@pytest.mark.parametrize(
    "old, new",
    [
        ("x + 1", "x - 1"),
        ("total = 0", "total = 1"),
        ("len(y)", "len(X)"),
        ("len(y)", "max(y)"),
        ("np.log", "np.exp"),
        ("task(X, y)", "task(y, X)"),
        ("    return np", "        return np"),
    ],
)
def test_any_other_change_does(old, new):
    assert read(FUNCTION).shape != read(FUNCTION.replace(old, new)).shape


def test_the_stub_given_code_and_unused_functions_are_nobodys_own():
    assert read(FUNCTION, lesson=[FUNCTION]).size == 0
    given = read(FUNCTION, lesson=["def helper(x):\n    return x + 1"])
    assert "def helper" not in given.source and given.size < read(FUNCTION).size
    assert read(FUNCTION, "def plot(x):\n    return x") == read(FUNCTION)


@pytest.mark.parametrize(
    "odd",
    [
        "def other(:\n    pass",
        "%matplotlib inline\ndef other(): pass",
        "def other():\n    return " + "(" * 5000 + ")" * 5000,
        "def other():\n    return 1" + "+1" * 40_000,
        "def other():\n    return 1" + "+1" * 900,
        "def other():\n    return 0x" + "f" * 20_000 + ", '\\ud800'",
        "def other():\n    return '\0'",
        "def other():\n" + "    x = 1\n" * 100_000,
    ],
    ids=["syntax", "magic", "brackets", "too deep", "deep", "constants", "null", "huge"],
)
def test_an_odd_cell_costs_only_itself(odd):
    assert Shapes(["other", "task"], []).of([odd, FUNCTION])["task"] == read(FUNCTION)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_no_independent_solution_is_paired_with_another_or_the_reference(assignment):
    independent = solutions(assignment)
    assert len(independent) >= 4
    assert groups_among(assignment, independent) == []


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_disguised_copies_are_found(assignment):
    students = solutions(assignment)
    del students["odd"]  # too terse, in one assignment, to tell from chance
    styles = sorted(students)
    for style in [*styles, "reference"]:
        cells = samples.answers(assignment, style)
        students[f"{style} copy"] = {task: samples.disguised(c) for task, c in cells.items()}
    first, *others = groups_among(assignment, students)
    assert first.is_with_reference and first.students == ["reference copy"]
    assert sorted(group.students for group in others) == [[s, f"{s} copy"] for s in styles]


def test_short_functions_never_count_however_many_agree():
    short = {str(task): Code("", b"same", 49) for task in range(14)}
    assert named({"a": short, "b": short}, short) == []


@pytest.mark.parametrize(
    ("size", "groups"), [(60, [["1", "two"]]), (100, [["1", "two"], ["0", "one"]])]
)
def test_one_function_of_ten_lines_is_enough_and_so_are_two_of_six(size, groups):
    students = {str(n): made_up(size, a=n, b=n, c=n) for n in range(30)}
    students |= {"one": made_up(size, a="x", b="x", c=0), "two": made_up(size, a=1, b=1, c="y")}
    assert named(students) == groups


def test_the_usual_way_to_write_a_function_does_not_count():
    students = {f"a{n}": made_up(a="usual", b=n) for n in range(4)}
    students |= {f"b{n}": made_up(a=n, b="usual") for n in range(4)}
    students |= dict.fromkeys(["both", "both too"], made_up(a="usual", b="usual"))
    assert named(students) == []


def test_tasks_on_which_the_class_agrees_by_chance_count_for_less():
    pair = dict.fromkeys(["x", "y"], made_up(a="rare", b="rare"))
    varied = {str(n): made_up(a=n, b=n) for n in range(60)}
    alike = {str(n): made_up(a=n // 2, b=(n + 1) // 2) for n in range(60)}
    assert named(varied | pair) == [["x", "y"]]
    assert named(alike | pair) == []


def test_in_a_large_honest_class_only_the_copy_is_named():
    rng = random.Random(1)

    def choices():
        return rng.choices(["usual", "other", "rare"], (7, 2, 1), k=12)

    students = {str(n): made_up(a=choices(), b=choices(), c=choices()) for n in range(2000)}
    assert len(students) - len({code["a"] for code in students.values()}) > 300  # by chance
    students |= dict.fromkeys(["x", "y"], made_up(a="own", b="own", c="own"))
    assert named(students) == [["x", "y"]]


def test_a_solution_that_went_round_is_one_group_though_each_changed_a_task():
    leaked = dict.fromkeys("abcde", "leaked")
    ring = {f"r{n:03}": made_up(**leaked | {"abcde"[n % 5]: f"own {n}"}) for n in range(500)}
    others = {str(n): made_up(a=n, b=n, c=n, d=n, e=n) for n in range(500)}
    matches = same_code(ring | others, {})
    assert [len(match.students) for match in matches] == [400] * 5
    assert [group.students for group in grouped(matches)] == [list(ring)]


def test_the_whole_reference_is_remarked_on_even_where_others_reach_a_part():
    reference = made_up(a="reference", b="reference")
    students = {f"a{n}": made_up(a="reference", b=n) for n in range(20)} | {"master": reference}
    matches = same_code(students, reference)
    assert [[side.student for side in m.exhibits] for m in matches] == [[REFERENCE, "master"]] * 2
