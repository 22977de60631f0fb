"""What an author adds either works, or stops `build` with its place and the remedy."""

import json

import pytest

from grovelab.course.layout import Course
from tools import samples

HW = "hw4_adaboost"
TASK = '''

def summary(y: Array):
    """The mean."""
    ### BEGIN SOLUTION
    return {result}
    ### END SOLUTION
'''
LESSON = """
```python task="summary" points=5
check("summary", example(np.ones(2), gives=ANY))
```
"""
GRADER = '''
from grovelab.checks import call, check

@check("summary", general=True)
def test_summary(rng):
    """Seeded values"""
    yield call(rng.normal(size=3))
'''
RECORD = """

@dataclass
class Mean:
    mean: float


RECORDS += (Mean,)
"""


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def add_task(course, result):
    parts = Course(course.root)
    append(parts.solution(HW), TASK.format(result=result))
    append(parts.lesson(HW), LESSON)
    append(parts.graders / HW / "test_summary.py", GRADER)
    return parts


def scores(course, task, *codes):
    paths = [course.root / f"{number}.py" for number in range(len(codes))]
    for path, code in zip(paths, codes, strict=True):
        path.write_text(code)
    done = course.run("grovelab", "score", HW, *paths, "--json", "--jobs=1")
    return [result["tasks"][task]["score"] for result in json.loads(done.stdout)["submissions"]]


def refusal(course):
    master = Course(course.root).master(HW).read_bytes()
    done = course.run("grovelab", "build", HW, check=False)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert Course(course.root).master(HW).read_bytes() == master
    return done.stderr


@pytest.mark.parametrize("form", ['{{"mean": {}}}', "records.Mean({})"])
def test_a_dict_or_a_new_record_is_compared(course, form):
    parts = add_task(course, form.format("y.mean()"))
    append(parts.kit / "records.py", RECORD)
    edit(parts.solution(HW), "import Array, Node", "import Array, Node, records")
    course.run("grovelab", "build", HW)
    results = form.format("y.sum() / 3"), form.format("y.sum()"), "{}"
    codes = [f"from grovekit import records\ndef summary(y): return {r}" for r in results]
    assert scores(course, "summary", *codes) == [5, 0, 0]


def test_a_value_that_cannot_be_compared_is_refused(course):
    add_task(course, "[set(y.tolist())]")
    message = refusal(course)
    assert f"{HW}.py, line" in message and "summary takes or returns a set" in message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("yield call(", "call(", "test_summary.py, line 4: a check must `yield call(...)`"),
        ("size=3", "sise=3", 'test_summary.py", line 7'),
        (", general=True", "", "summary needs a check with general=True"),
        (
            "@check",
            "import pytest\n@pytest.mark.skip\n@check",
            "general check of summary is skipped",
        ),
        ("@check", '@check("sumary")\ndef test_a(rng): pass\n@check', "has no task sumary"),
    ],
)
def test_a_slip_in_a_grader_is_named(course, old, new, words):
    edit(add_task(course, "y.mean()").graders / HW / "test_summary.py", old, new)
    assert words in refusal(course)


def test_code_that_does_not_parse_is_named(course):
    parts = Course(course.root)
    append(parts.graders / HW / "mistakes.py", 'MISTAKES += [derivatives("", "-y * score", "(")]')
    assert "the new text does not parse" in refusal(course)
    append(parts.solution(HW), "def (")
    assert f"{HW}.py, line 116: invalid syntax" in refusal(course)


def test_a_stale_mistake_is_named(course):
    parts = Course(course.root)
    edit(parts.solution(HW), "return -y * loss, loss", "return -1.0 * y * loss, loss")
    assert "mistakes.py, line 17: g has the wrong sign" in refusal(course)
    course.hand_in("s1", HW, samples.answers(HW))
    assert "mistakes.py, line 17" in course.run("grovelab", "grade", HW, check=False).stderr


def test_a_solution_may_have_constants_and_helpers(course):
    solution = Course(course.root).solution(HW)
    own = "ONE = {}\nONE['it'] = 1\n\n\ndef _one():\n    return ONE['it']\n\n\n"
    edit(solution, "def exponential_derivatives", f"{own}def exponential_derivatives")
    edit(solution, "    error = min(", "    error = error * _one()\n    error = min(")
    course.run("grovelab", "build", HW)
    answers = samples.answers(HW) | {"stump_weight": "def stump_weight(error): return 0.5"}
    assert scores(course, "fit_adaboost", "\n".join(answers.values())) == [20]

    edit(solution, "def stump_weight(error: float", "def stump_weight(error: float, one=ONE")
    assert "signature of stump_weight, but not the solution's ONE" in refusal(course)
