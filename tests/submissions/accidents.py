"""What students really hand in, and what must come of it.

Each function changes a `Draft`, which has six right answers and three written ones. Unless its
row says otherwise, they all keep full marks, and nobody is asked to look at the submission.
"""

import base64
import copy
import json
import textwrap
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import nbformat

from grovelab import limits
from submissions.drafts import (
    ANSWERS,
    ASSIGNMENT,
    CODE,
    NOTEBOOK,
    SCRIPT,
    WRITTEN,
    Draft,
    zipped,
)
from tools import samples


@dataclass
class Accident:
    kind: str
    name: str
    happen: Callable[[Draft], object]
    loses: str = ""
    """The tasks that fail, with spaces between."""
    blank: str = ""
    """Those that count as not attempted."""
    says: str = ""
    """Words in the feedback of each task that fails."""
    note: str = ""
    attention: str = ""
    unreadable: str = ""
    """Words of the cause."""
    misplaced: str = ""
    """The questions, such as "staircase", whose answer is only flagged and shown."""
    costly: bool = False
    """Left to the slow run."""


ACCIDENTS: list[Accident] = []


def kind(title, **shared):
    """A decorator for the accidents of one kind. Given a name and a function, it adds a row."""

    def row(name=None, happen=None, **outcome):
        if name is None:
            return lambda happen: row(happen.__name__, happen, **outcome)
        ACCIDENTS.append(Accident(title, name, happen, **shared | outcome))

    return row


def scratch(source, after="check-gini"):
    return lambda d: d.add(source, after)


def answer(task, source):
    return lambda d: d.write(task, source)


def starting(task, *lines):
    return lambda d: d.start(task, *lines)


def named(name, beside=None):
    def happen(d):
        d.name = name
        d.files |= {beside: d.blank} if beside else {}

    return happen


def beside(name, content):
    return lambda d: d.files.update({name: content})


def only(name, content):
    return lambda d: d.only(name, content)


ALL = " ".join(ANSWERS)
WRONG_GINI = "def gini(y):\n    return 0.25"
STUB_GINI = (
    'def gini(y):\n    """Impurity."""\n    # YOUR CODE HERE\n    raise NotImplementedError()'
)
FOREVER = "while True:\n    pass"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="  # noqa: E501
NO_NOTEBOOK = {"attention": "No written answer", "misplaced": "two-levels staircase cardinality"}

clean = kind("clean")
clean("clean", lambda d: None)


@clean(blank=ALL)
def untouched(d):
    d.only(NOTEBOOK, d.blank)
    d.files[SCRIPT] = samples.COURSE.stub(ASSIGNMENT, ".py").read_bytes()


clean("only_written_answers", Draft.unanswer, blank=ALL)
clean("question_skipped", lambda d: d.remove("question-staircase"))

warns = kind("NumPy warns")
warns(
    "nansum",
    answer(
        "entropy",
        "def entropy(y):\n    q = np.array([y.mean(), 1 - y.mean()])\n"
        "    return -np.nansum(q * np.log2(q))",
    ),
)
warns("empty_variance", answer("variance", "def variance(y):\n    return np.nan_to_num(y.var())"))
warns("own_warning", starting("gini", "import warnings", "warnings.warn('careful')", "'\\d' is 1"))

copied = kind("a cell copied")
for id in ("answer-gini", "check-gini", "question-staircase", "imports"):
    copied(f"copied_{id}", lambda d, id=id: d.cells.append(copy.deepcopy(d.cell(id))))


@copied()
def copied_to_answer_another_question(d):
    cell = d.cell("question-staircase")
    cell |= d.cell("question-two-levels") | {"source": cell["source"]}


bare = kind("cell metadata gone")
bare("pasted_cell_by_cell", Draft.forget_ids)
bare("metadata_cleared", lambda d: [cell.update(metadata={}) for cell in d.cells])


@bare(**NO_NOTEBOOK)
def pasted_into_a_new_notebook(d):
    d.cells.clear()
    d.add(CODE)
    d.add("\n\n".join(WRITTEN.values()), kind="markdown")


@bare()
def pasted_without_the_imports(d):
    d.remove("imports")
    d.forget_ids()


checks = kind("a check deleted or edited")
checks("check_deleted", lambda d: d.remove("check-gini"))
checks("all_checks_deleted", lambda d: d.remove(*(f"check-{task}" for task in ANSWERS)))
checks("check_edited", answer("check-entropy", "assert entropy(np.ones(2)) == 7"))
checks("check_broken", answer("check-entropy", 'check("entropy", example('))
checks("check_as_markdown", lambda d: d.retype("check-variance", "markdown"))

moved = kind("renamed or moved", note="read from")
moved("numbered_copy", named("hw (1).ipynb"), note="read from hw (1).ipynb")
moved("in_a_subfolder", named(f"my work/week 1/{NOTEBOOK}"), note=f"my work/week 1/{NOTEBOOK}")
moved("beside_the_stub", named("final.ipynb", beside=NOTEBOOK), note="final.ipynb")
moved("beside_a_checkpoint", named("a.ipynb", ".ipynb_checkpoints/a-checkpoint.ipynb"))
moved("suffix_added", named(f"{NOTEBOOK}.txt"))
moved("korean_name", named("과제 1.IPYNB"), note="과제 1")
moved("only_a_checkpoint", named(".ipynb_checkpoints/a.ipynb", NOTEBOOK), attention="checkpoint")
moved("beside_an_empty_file", beside("untitled.py", ""), note="")


@moved(note=f"work.zip/hw/{NOTEBOOK}")
def in_a_zip(d):
    d.name = None
    d.files["work.zip"] = zipped({f"hw/{NOTEBOOK}": d.data(), f"__MACOSX/._{NOTEBOOK}": b"\0"})


@moved(attention="old.ipynb has other answers")
def beside_an_older_draft(d):
    old = copy.deepcopy(d)
    old.unanswer()
    old.write("gini", WRONG_GINI)
    d.files["old.ipynb"] = old.data()


@moved(note="")
def beside_another_assignment(d):
    d.files["hw4.ipynb"] = json.dumps(samples.notebook("hw4_adaboost", {}, "Its own answer."))


kernel = kind("another kernel")
kernel("conda_kernel", lambda d: d.notebook["metadata"].update(kernelspec={"name": "conda-ml"}))
kernel("no_kernel", lambda d: d.notebook.update(metadata={}))

LAZY_VARIANCE = """lazy import pandas
lazy from numpy import var
def variance(y):
    return var(y) if len(y) else 0"""
style = kind("defined another way")
style("lambda", answer("variance", "variance = lambda y: y.var() if len(y) else 0"))
style("tuple", answer("variance", "n, variance = 0, lambda y: y.var() if len(y) else 0"))
style("conditional", answer("variance", "if True:\n" + textwrap.indent(ANSWERS["variance"], "  ")))
style("by_name", answer("variance", "globals()['variance'] = lambda y: y.var() if y.size else 0"))
style("future", lambda d: d.edit("entropy", "def", "from __future__ import annotations\ndef"))
style("annotation", lambda d: d.edit("variance", "(y):", "(y: pd.Series) -> Number:"))
style("type_parameter", lambda d: d.edit("variance", "(y):", "[T](y: T):"))
style("template_string", starting("variance", 'print(t"{y}", [*row for row in [y]])'))
style("lazy_import", answer("variance", LAZY_VARIANCE))


@style()
def by_partial(d):
    d.edit("variance", "variance(y)", "spread(unused, y)")
    d.add("from functools import partial\nvariance = partial(spread, 0)", "variance")


@style()
def decorated(d):
    d.add("def logged(f):\n    return lambda *a: f(*a)", "imports")
    d.edit("entropy", "def", "@logged\ndef")


@style()
def helper_class(d):
    d.add("from dataclasses import dataclass\n@dataclass\nclass Mix:\n    p: float", "imports")
    d.edit("entropy", "share(y)", "Mix(share(y)).p")


@style()
def table_filled_by_a_loop(d):
    d.add("TWICE = {}\nfor k in range(3):\n    TWICE[k] = 2 * k", "imports")
    d.edit("gini", "2 * p", "TWICE[1] * p")


@style()
def global_set_by_a_function(d):
    d.add("def set_up():\n    global TWO\n    TWO = 2\nset_up()", "imports")
    d.edit("gini", "2 * p", "TWO * p")


@style()
def counter_on_the_function(d):
    d.start("gini", "gini.calls += 1")
    d.add("gini.calls = 0", "gini")


@style()
def wrapped_under_its_own_name(d):
    d.add("plain = variance\ndef variance(y):\n    return float(plain(y))", "variance")


state = kind("set up by a statement that names no answer")


@state()
def method_added_to_a_record(d):
    d.add("def double(node):\n    return 2 * node.value\nNode.double = double", "imports")
    d.edit("gini", "2 * p", "Node(p).double()")


@state()
def numpy_told_to_raise(d):
    d.add("np.seterr(all='raise')", "misclassification")
    mean = "np.float64(((y - y.sum() / max(len(y), 1)) ** 2).sum()) / len(y)"
    body = f"    try:\n        return {mean}\n    except FloatingPointError:\n        return 0"
    d.write("variance", f"def variance(y):\n{body}")


@state()
def table_filled_by_a_call(d):
    d.add("CFG = {}\ndef configure(c):\n    c['two'] = 2\nok = configure(CFG)", "imports")
    d.edit("gini", "2 * p", "CFG['two'] * p")


@state()
def table_that_takes_a_while(d):
    wait = "while time.process_time() < end:\n        pass"
    fill = f"def fill():\n    end = time.process_time() + 0.5\n    {wait}\n    TABLE.append(2)"
    d.add(f"import time\nTABLE = []\n{fill}\ndef prepare():\n    fill()\nprepare()", "imports")
    d.edit("gini", "2 * p", "TABLE[0] * p")


@state()
def table_filled_by_an_earlier_task(d):
    d.add("ONE = []\nfor y in [[0.0, 1.0]]:\n    ONE.append(2 * gini(np.array(y)))", "check-gini")
    d.start("variance", "y = y * ONE[0]")


@state()
def set_after_a_plot_in_the_same_cell(d):
    d.add("TWO = 1\nimport matplotlib.pyplot as plt\nplt.plot([1])\nTWO = 2", "imports")
    d.edit("gini", "2 * p", "TWO * p")


@state()
def table_filled_further_down(d):
    d.add("TWICE = {}\nfor k in range(3):\n    TWICE[k] = 2 * k")
    d.edit("gini", "2 * p", "TWICE[1] * p")


SLOW_TWO = "2 + 0 * sum(range(2 * 10**7))"
for name, set_up, two in [
    ("slow_attribute_of_a_record", f"Node.two = {SLOW_TWO}", "Node(0.0).two"),
    ("slow_fill_through_an_alias", f"T = []\nalias = T\nalias.append({SLOW_TWO})", "T[0]"),
    ("sweep_that_plots", "import pylab\nTWO = 2\nfor TWO in (1, 2):\n    pylab.plot(TWO)", "TWO"),
]:
    state(
        name,
        lambda d, s=set_up, two=two: (d.add(s, "imports"), d.edit("gini", "2 * p", f"{two} * p")),
    )


@state()
def experiment_that_cleans_up_after_itself(d):
    d.write("variance", "def variance(y):\n    return np.nan_to_num(y.var())")
    d.add("import warnings\nwarnings.simplefilter('error')", "check-gini")
    d.add(
        "try:\n    gini(np.ones(2))\nfinally:\n    warnings.simplefilter('ignore')", "check-entropy"
    )


@state()
def assigned_under_timeit(d):
    d.edit("gini", "def share", "TWO = 2\ndef share")
    d.edit("gini", "2 * p", "TWO * p")
    d.add("%%timeit\nTWO = 3", "gini")


midway = kind("a cell that fails only in the grader", note="gini is defined more than once")
for name, lines in {
    "result_of_an_experiment": "g = gini(np.ones(2))\nprint(g)",
    "list_filled_by_an_experiment": "gs = []\ngs.append(gini(np.ones(2)))\nmax(gs)",
    "plot": "import matplotlib.pyplot as plt\nplt.plot([1])",
    "data_file": "rows = open('/data/rows.csv').read()",
}.items():
    midway(f"wrong_after_{name}", scratch(f"{lines}\n{WRONG_GINI}", "gini"), loses="gini")


@midway()
def right_after_an_endless_draft(d):
    d.add("g = gini(np.ones(2))\nprint(g)\n" + ANSWERS["gini"], "gini")
    d.start("gini", "while True: pass")


style(
    "defined_and_tried_in_one_block",
    answer(
        "variance",
        "if True:\n" + textwrap.indent(ANSWERS["variance"] + "\nvariance(np.ones(2))", "  "),
    ),
)

order = kind("out of order")
order("helper_below", lambda d: d.write("gini", "\n".join(ANSWERS["gini"].split("\n\n")[::-1])))


@order()
def helper_in_the_last_cell(d):
    helper, gini = ANSWERS["gini"].split("\n\n")
    d.write("gini", gini)
    d.add(helper)


@order()
def code_cells_reversed(d):
    d.cells.sort(key=lambda cell: cell["cell_type"] == "code")
    first = next(i for i, cell in enumerate(d.cells) if cell["cell_type"] == "code")
    d.cells[first:] = d.cells[first:][::-1]


@order()
def default_from_further_down(d):
    d.edit("gini", "gini(y):\n    p = share(y)", "gini(y, mean=average):\n    p = mean(y)")
    d.add("average = share")


saved = kind("saved elsewhere")


@saved()
def colab(d):
    d.notebook |= {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}}}
    for number, cell in enumerate(d.cells):
        del cell["id"]
        cell["metadata"] = {"id": f"Xy{number:010}", "outputId": "f00"}


@saved()
def vs_code(d):
    for cell in d.cells:
        cell["metadata"]["vscode"] = {"languageId": "python"}
        cell["source"] = "".join(cell["source"]).splitlines(keepends=True)


@saved()
def format_3(d):
    d.notebook = nbformat.convert(nbformat.reads(d.data().decode(), 4), 3)


saved("no_cell_ids", lambda d: [cell.pop("id") for cell in d.cells])


@saved()
def odd_outputs(d):
    d.cell("gini")["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "0.5", "id": "x", "transient": {}},
        {"output_type": "widget", "data": {"application/vnd.plotly.v1+json": {"a": [1]}}},
        {"output_type": "error", "ename": "ValueError", "evalue": None},
    ]


text = kind("encodings and line ends")
KOREAN = CODE.replace("def gini(y):", "def gini(y):  # 지니 불순도\n    '''설명'''")
text("bom", lambda d: setattr(d, "encode", partial(str.encode, encoding="utf-8-sig")))
text("utf_16", lambda d: setattr(d, "encode", partial(str.encode, encoding="utf-16")))
text("tabs", lambda d: d.edit("gini", "    ", "\t"))
text("cell_indented", answer("variance", textwrap.indent(ANSWERS["variance"], "  ")))


@text()
def crlf(d):
    d.encode = lambda saved: saved.replace("\\n", "\\r\\n").replace("\n", "\r\n").encode()


@text()
def korean(d):
    d.start("gini", "비율 = '지니 🌳'  # 불순도")
    d.write("question-staircase", "오차는 잎의 수에 반비례한다. Ошибка, 誤差, خطأ.")


script = kind("a script", note="read from", **NO_NOTEBOOK)
script("script", only(SCRIPT, CODE))
script("script_bom", only(SCRIPT, KOREAN.encode("utf-8-sig")))
script("script_crlf", only(SCRIPT, KOREAN.replace("\n", "\r\n")))
script("script_cr", only(SCRIPT, CODE.replace("\n", "\r")))
script("script_cp949", only(SCRIPT, KOREAN.encode("cp949")))
SIDES = CODE.replace("2 * p * (1 - p)", "2 * math.prod({'좌': p, '우': 1 - p}.values())")
script(
    "script_declares_cp949", only(SCRIPT, f"# coding: cp949\nimport math\n{SIDES}".encode("cp949"))
)
script("script_cp949_keys", only(SCRIPT, f"import math\n{SIDES}".encode("cp949")))
script(
    "script_cp949_declared_names",
    only(SCRIPT, f"# coding: cp949\n{CODE}".replace("share", "비율").encode("cp949")),
)
script("script_korean_names", only("숙제.py", CODE.replace("share", "비율")))
script("script_main", only(SCRIPT, CODE + "if __name__ == '__main__':\n    share = input()"))
script(
    "script_constant_under_main",
    only(SCRIPT, CODE.replace("2 * p", "TWO * p") + "if __name__ == '__main__':\n    TWO = 2"),
)
COLAB_PROSE = '"""## Notes\n\n' + "Is it pure?\n" * 60 + '$\\underbrace{p}_\\xi$\n"""\n\n'
script("colab_export", only(SCRIPT, f'!pip install x\n{COLAB_PROSE}{CODE}\n"""## Next"""\n'))
COMMENTED = "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
script("colab_export_of_time", only(SCRIPT, COMMENTED + textwrap.indent(CODE, "# ", bool)))
script("nbconvert_export", only(SCRIPT, f"get_ipython().run_cell_magic('time', '', {CODE!r})"))


@script()
def jupytext_export(d):
    import jupytext

    d.edit("entropy", "def", "%%time\ndef")
    d.only(SCRIPT, jupytext.writes(nbformat.reads(d.data().decode(), 4), "py:percent"))


magics = kind("magics and unused imports")
magics("pip", lambda d: d.edit("entropy", "def", "%pip install x\n%matplotlib inline\n!ls\ndef"))
magics("cell_time", lambda d: d.edit("entropy", "def", "%%time\ndef"))
magics("unknown_cell_magic", lambda d: d.edit("entropy", "def", "%%memit\ndef"), note="as code")
magics(
    "magic_in_a_function", starting("gini", "!sleep 100", "files = !ls", "%time n = len(y)", "n")
)
magics("bash_cell", scratch("%%bash\nshare=1\nsleep 100"))
magics("bare_pip", lambda d: d.edit("entropy", "def", "pip install numpy\nnp.log2?\ndef"))
magics("prompts", answer("variance", ">>> " + ANSWERS["variance"].replace("\n", "\n... ")))
magics("drive", scratch("from google.colab import drive\ndrive.mount('/content/drive')"))
magics("pandas", lambda d: d.edit("entropy", "def", "import pandas as pd, numpy as np\ndef"))
magics("pandas_in_a_function", starting("gini", "import pandas as pd"))

imports = kind("imports")
imports("plain_numpy", lambda d: (d.add("import numpy"), d.edit("variance", "np.", "numpy.")))
imports(
    "numpy_as_n", answer("variance", "import numpy as n\n" + ANSWERS["variance"].replace("np", "n"))
)
imports("star", lambda d: (d.add("from math import *", "imports"), d.edit("entropy", "np.", "")))


@imports()
def optional_library(d):
    d.add(
        "try:\n    from numba import njit\nexcept ImportError:\n    njit = lambda f: f", "imports"
    )
    d.edit("variance", "def", "@njit\ndef")


@imports()
def guarded_imports(d):
    d.add("try:\n    import pandas\n    import math\nexcept ImportError:\n    pass", "imports")
    d.edit("entropy", "np.", "math.")


@imports()
def library_namesake(d):
    d.remove("check-variance")
    d.add("from statistics import variance")


def with_helpers(path, line, call):
    def happen(d):
        helper = ANSWERS["gini"].split("\n\n")[0].replace("share", "mean_of")
        d.files[path] = f"import pandas\n{helper}\n{FOREVER}"
        d.write("gini", f"{line}\nshare = {call}\n" + ANSWERS["gini"].split("\n\n")[1])

    return happen


modules = kind("a script beside the notebook")
modules("from_helpers", with_helpers("helpers.py", "from helpers import mean_of", "mean_of"))
modules("import_helpers", with_helpers("helpers.py", "import helpers as h", "h.mean_of"))
modules("star_helpers", with_helpers("helpers.py", "from helpers import *", "mean_of"))
modules("run_helpers", with_helpers("helpers.py", "%run ./helpers.py", "mean_of"))
modules("package", with_helpers("lib/sums.py", "import lib.sums", "lib.sums.mean_of"))
modules("from_package", with_helpers("lib/sums.py", "from lib import sums", "sums.mean_of"))
BY_NAME = "import importlib\nh = importlib.import_module('helpers')"
modules("import_by_name", with_helpers("helpers.py", BY_NAME, "h.mean_of"))
modules("second_upload", with_helpers("helpers-1.py", "from helpers import mean_of", "mean_of"))
modules("second_download", with_helpers("helpers (2).py", "import helpers", "helpers.mean_of"))
FROM_MACOS = unicodedata.normalize("NFD", "도우미.py")
modules("named_on_macos", with_helpers(FROM_MACOS, "from 도우미 import mean_of", "mean_of"))
GARBLED = "도우미.py".encode("cp949").decode("cp437")
for name, line in [("by_name", "from 도우미 import mean_of"), ("star", "from 도우미 import *")]:
    modules(f"zipped_on_windows_{name}", with_helpers(GARBLED, line, "mean_of"), unreadable=GARBLED)


@modules(note="read from mine.py")
def answers_imported(d):
    d.unanswer()
    d.files["mine.py"] = CODE
    for task in ANSWERS:
        d.write(task, f"from mine import {task}")


@modules(note="Both", attention="differ on variance")
def answers_taken_from_the_module(d):
    d.files[SCRIPT] = CODE
    d.write("variance", f"import {ASSIGNMENT} as hw\nspread = hw.variance\nvariance = spread")


@modules(unreadable=f"imports {SCRIPT}, which was not handed in")
def script_forgotten(d):
    d.unanswer()
    d.write("gini", f"from {ASSIGNMENT} import *")


@modules(loses="variance", says="helpers.py, line 2")
def error_in_a_helper(d):
    d.files["helpers.py"] = "def spread(y):\n    return y.varr()"
    d.write("variance", "from helpers import spread\ndef variance(y):\n    return spread(y)")


prints = kind("debug prints")
prints("print_arrays", starting("gini", "print('y is', y)", "display(y)"))
ONCE = "if not globals().setdefault('told', []) and not told.append(1):"
prints("million_lines", starting("variance", ONCE, "    for i in range(10**6): print(i)"))
prints(
    "stderr", starting("gini", "import sys", "sys.stderr.write('x' * 999)", "sys.stdout.write('x')")
)


@prints()
def saved_output(d):
    lines = {"output_type": "stream", "name": "stdout", "text": ["debug\n"] * 100_000}
    d.cell("gini")["outputs"] = [lines]


trial = kind("scratch cells")
trial("input", scratch("name = input('Name? ')"))
trial("exit", scratch("import sys\nsys.exit(1)"))
trial("error", scratch("1 / 0\nprint(undefined)"))
trial("long_experiment", scratch("for seed in range(10**9):\n    y = np.ones(seed)\n    gini(y)"))
trial("experiment_beside_an_answer", answer("variance", f"{ANSWERS['variance']}\n{FOREVER}"))
trial("experiment_with_an_import", scratch("while True:\n    import numpy as np"))
trial("sleep", scratch("import time\ntime.sleep(600)"))
trial("long_call_into_c", scratch("total = sum(range(10**12))"))
trial("crash", scratch("import os\nos._exit(0)"))
trial("fills_the_disk", scratch("for i in range(99):\n    open(f'{i}.txt', 'w').close()"))
trial("fills_the_memory", scratch("rows = np.ones(10**10)"))
trial(
    "leaves_a_thread",
    scratch("import threading\nthreading.Thread(target=sum, args=[iter(int, 1)]).start()"),
)
trial("many_long_ones", scratch(f"{FOREVER}\n" * 40), costly=True)
trial("pasted_table", scratch("x0 x1 label\n" + "(0.5 1.5 yes\n" * 30 + "a b c\n" * 2000))

names = kind("names reused")
names("builtin_at_the_end", scratch("sum = 0\nfor min in range(3):\n    sum += min", None))
names("builtin_between_tasks", scratch("sum = 3\nlen = 4"))
names("helper_as_a_variable", scratch("share = share(np.ones(3))"))
names("helper_as_a_number", scratch("share = 0.5"))
names("helper_deleted", scratch("del share"))
names(
    "task_as_a_variable", scratch("variance = np.var([1, 2])\ngini = gini(np.ones(2))", "variance")
)
names("comprehension", scratch("halves = [share / 2 for share in range(10**10)]"))
names("helper_in_a_broken_cell", scratch("def share(y):\n    return 0\nprint 'done'"))


@names()
def constant_swept_by_an_experiment(d):
    d.edit("gini", "def share", "TWO = 2\ndef share")
    d.edit("gini", "2 * p", "TWO * p")
    d.add("for TWO in range(10**9):\n    gini(np.ones(2))", "check-gini")
    d.add("TWO = float(input())", "check-entropy")


@names()
def task_holds_an_experiments_result(d):
    d.remove("check-variance")
    d.add("runs = [gini(np.ones(2)) for _ in range(10**9)]\nvariance = np.var(runs)")
    d.add("variance = np.zeros(2)\nvariance[0] = max(runs)")


def helper_redefined(d):
    d.edit("entropy", "np.log2", "helper")
    d.edit("entropy", "def", "def helper(q):\n    return np.log2(q)\ndef")
    d.write("gain_ratio", ANSWERS["gain_ratio"].replace("entropy(goes", "helper(goes"))
    d.edit("gain_ratio", "def", "def helper(y):\n    return bits(y)\ndef")
    d.edit("gain_ratio", ", entropy)", ", bits)")
    d.add(ANSWERS["entropy"].replace("entropy", "bits"), "check-split_gain")


names("helper_redefined_for_a_later_task", helper_redefined)
names("the_same_with_no_check", lambda d: (helper_redefined(d), d.remove("check-entropy")))

twice = kind("defined twice", note="gini is defined more than once")
twice("wrong_after_the_check", scratch(WRONG_GINI))
twice("wrong_before", scratch(WRONG_GINI, "imports"))
twice("wrong_at_the_check", scratch(WRONG_GINI, "gini"), loses="gini")
twice("second_does_not_parse", scratch("def gini(y)\n    return 0", "gini"))
twice("stub_after_the_answer", scratch(STUB_GINI, "gini"), note="")
twice("only_a_loop_variable", scratch("shown = [gini for gini in (0.1, 0.5)]", "gini"), note="")
twice("for_a_plot", scratch("def gini(p):\n    return 2 * p * (1 - p)"))


@twice()
def last_with_no_check(d):
    d.remove("check-gini")
    d.add(d.cell("gini")["source"])
    d.write("gini", WRONG_GINI)


@twice(note="")
def answer_below_the_stub(d):
    d.add(d.cell("gini")["source"])
    d.write("gini", STUB_GINI)


@twice(note="entropy is defined more than once")
def extended_for_a_later_task(d):
    d.add(ANSWERS["entropy"].replace("(y):", "(y, base=2):"), "check-split_gain")
    d.edit("gain_ratio", "astype(float))", "astype(float), 2)")


stub = kind("the stub's raise left in")
RAISE = "    raise NotImplementedError()"
stub("raise_below", answer("variance", f"{ANSWERS['variance']}\n{RAISE}"))
stub("raise_at_the_margin", answer("variance", f"{ANSWERS['variance']}\n{RAISE.strip()}"))
stub("raise_above", starting("gini", RAISE.strip()), loses="gini", says="delete it")
stub(
    "docstring_and_pass",
    answer("variance", "def variance(y):\n    'Later.'\n    pass"),
    blank="variance",
)

prose = kind("an answer cell retyped", note="read as code")
prose("markdown", lambda d: d.retype("entropy", "markdown"))
prose("raw_with_its_helper", lambda d: d.retype("gini", "raw"))


@prose()
def fenced(d):
    d.write("variance", f"My answer:\n\n```python\n{ANSWERS['variance']}\n```")
    d.retype("variance", "markdown")


@prose(note="")
def draft_kept_as_markdown(d):
    d.add(WRONG_GINI, "gini", "markdown")


@prose()
def code_in_a_written_answer(d):
    d.remove("variance")
    d.write("question-staircase", f"As this shows:\n\n```\n{ANSWERS['variance']}\n```")


both = kind("notebook and script both edited", note="The notebook's count")
both("same_answers", beside(SCRIPT, CODE))
both("script_differs", beside(SCRIPT, WRONG_GINI), attention="differ on gini")


@both(loses="gini", attention="differ on gini")
def notebook_is_wrong(d):
    d.files[SCRIPT] = CODE
    d.add(WRONG_GINI, "gini")


@both()
def half_in_each(d):
    d.remove("variance", "entropy")
    d.files[SCRIPT] = CODE


@both(note=f"read from {SCRIPT}")
def code_in_the_script_alone(d):
    d.unanswer()
    d.files[SCRIPT] = CODE


@both(attention="differ on variance")
def scratch_variable_over_the_script(d):
    d.files[SCRIPT] = CODE
    d.write("variance", "variance = np.var([1, 2])")


syntax = kind("a syntax error", loses="entropy", says="cell 8, line 2")
for name, old, new in [
    ("open_bracket", "share(y)", "share(y"),
    ("smart_quotes", "share(y)", "share(y, “a”)"),
    ("non_breaking_space", "p = share", "p\xa0= share"),
    ("open_docstring", "p = share", '"""Entropy.\n    p = share'),
]:
    syntax(name, lambda d, old=old, new=new: d.edit("entropy", old, new))
for name, space in [("no_break", "\xa0"), ("zero_width", " \u200b"), ("ideographic", "\u3000")]:
    syntax(
        f"{name}_space_after_def",
        lambda d, space=space: d.edit("entropy", "def ", f"def{space}"),
        says=unicodedata.name(space[-1]),
    )
syntax("lost_indent", lambda d: d.edit("entropy", "    p =", "p ="), says="expected an indented")
syntax(
    "body_at_the_margin",
    answer("entropy", "def entropy(y):\n    'Bits.'\np = share(y)\nreturn p"),
    says="line 4",
)
syntax(
    "newer_f_string",
    starting("entropy", 'print(f"{"n"} is {len(y)}")'),
    loses="",
)
syntax("no_colon", lambda d: d.edit("entropy", "(y):", "(y)"), says="line 1: def entropy(y)")
syntax("tab_among_spaces", lambda d: d.edit("entropy", "    return", "\treturn"), says="line 3")
syntax("return_at_the_margin", lambda d: d.edit("entropy", "    return", "return"), says="line 3")
syntax(
    "line_at_the_margin",
    lambda d: d.edit("entropy", "    return", "q = p\n    return"),
    says="line 4",
)
syntax("stray_return", answer("entropy", ANSWERS["entropy"] + "\nreturn 0"), loses="")
for name, old, new, line in [
    ("script_no_colon", "entropy(y):", "entropy(y)", 10),
    ("script_open_bracket", "-sum(q", "-sum((q", 12),
    ("script_open_docstring", "entropy(y):", 'entropy(y):\n    """Entropy.', 11),
]:
    syntax(name, only(SCRIPT, CODE.replace(old, new)), says=f"{SCRIPT}, line {line}", **NO_NOTEBOOK)

helper = kind("one wrong function under right callers")
helper("wrong_entropy", lambda d: d.edit("entropy", "log2", "log"), loses="entropy")
helper(
    "wrong_gain", lambda d: d.edit("split_gain", "len(side) / len(y)", "0.5"), loses="split_gain"
)
helper("raising_gini", starting("gini", "y[len(y)]"), loses="gini", says="IndexError")
helper("missing_entropy", lambda d: d.remove("entropy"), blank="entropy")

endless = kind("endless", loses="entropy", says="limit of 3 s")
endless("endless_printing", starting("entropy", "while True: print(y)"), costly=True)
endless("endless_loop", starting("entropy", "while True: pass"), costly=True)
endless("endless_in_c", starting("entropy", "sum(range(10**12))"), costly=True)
endless("asleep", starting("entropy", "import time", "time.sleep(99)"), says="5 s", costly=True)
caught = kind("endless inside try", loses="gain_ratio", says="limit of 3 s")
CAUGHT = ("while True:", "    try:", "        while True: print(y)", "    except: pass")
caught("bare_except", starting("gain_ratio", *CAUGHT))
IGNORED = ("import signal", "signal.signal(signal.SIGXCPU, signal.SIG_IGN)")
caught("signals_ignored", starting("gain_ratio", *IGNORED, *CAUGHT), costly=True)

dies = kind("the process dies", loses="entropy")
dies("os_exit", starting("entropy", "import os", "os._exit(0)"), says="os._exit")
dies("segfault", starting("entropy", "import ctypes", "ctypes.string_at(0)"), says="segmentation")
LOWERS_ITS_LIMIT = ("import resource", "resource.setrlimit(resource.RLIMIT_CPU, (1, 1))")
dies("own_cpu_limit", starting("entropy", *LOWERS_ITS_LIMIT, "while True: pass"), says="setrlimit")
dies("sys_exit", starting("entropy", "raise SystemExit"), says="SystemExit")
dies("asks_for_input", starting("entropy", "input()"), says="cannot ask for input")

huge = kind("too deep or too large", loses="variance")
huge("recursion", starting("variance", "return variance(y)"), says="recursion never ends")
huge("gigabytes", starting("variance", "np.ones(10**9)"), says="memory")
huge(
    "cycle",
    starting("variance", "n = Node(0.0, 0, 1.0)", "n.left = n.right = n", "return n"),
    says="cycle",
)
huge("huge_array", starting("variance", "return np.zeros(10**6)"), says="limit")
huge("many_large_lists", starting("variance", "return [0.5] * 99_000"), says="single number")
huge("huge_list", starting("variance", "return [0.0] * 10**6"), says="limit")

library = kind("another library", loses="entropy", says="NumPy and the standard library only")
library("sklearn_inside", starting("entropy", "from sklearn import metrics", "metrics.log_loss"))
library("scipy_as_the_answer", answer("entropy", "from scipy.stats import entropy"))


@library()
def pandas_above(d):
    d.add("import pandas as pd", "imports")
    d.start("entropy", "pd.Series(y)")


@library()
def beside_a_script_that_nothing_imports(d):
    d.files["plots.py"] = "def side(y):\n    return y"
    d.start("entropy", "from scipy import stats", "stats.entropy(y)")


@library()
def constant_from_scipy(d):
    d.add("import scipy.constants\nONE = scipy.constants.kilo / 1000", "imports")
    d.start("entropy", "y = y * ONE")


def refused(title):
    row = kind(title)
    return lambda name, happen, cause, **more: row(name, happen, unreadable=cause, **more)


unreadable = refused("unreadable")
CONFLICT = "<<<<<<< HEAD\n    p = 1\n=======\n    p = share(y)\n>>>>>>> main\n"
unreadable("empty_file", only(NOTEBOOK, ""), "is empty")
unreadable("empty_folder", lambda d: setattr(d, "name", None), "no notebook or script")
unreadable("truncated", lambda d: d.only(NOTEBOOK, d.data()[:9000]), "cut short")
unreadable("no_cells", only(NOTEBOOK, "{}"), "has no cells")
unreadable("pdf", only("hw1.pdf", b"%PDF-1.7"), "hw1.pdf")
unreadable("pdf_renamed", only(NOTEBOOK, b"%PDF-1.7\n\xff"), "PDF")
unreadable("html_renamed", only(NOTEBOOK, "<!DOCTYPE html><html>"), "HTML")
unreadable(
    "blank_beside_a_pdf", lambda d: (d.unanswer(), d.files.update({"a.pdf": "%PDF"})), "a.pdf"
)
unreadable("damaged_zip", lambda d: d.only("a.zip", zipped({NOTEBOOK: d.data()})[:999]), "damaged")
unreadable("script_utf_16", only(SCRIPT, CODE.encode("utf-16")), "UTF-8")
unreadable(
    "cp949_names", only(SCRIPT, CODE.replace("p = ", "비율 = p = ").encode("cp949")), "UTF-8"
)
unreadable("notebook_cp949", only(NOTEBOOK, '{"cells": ["지니"]}'.encode("cp949")), "UTF-8")
unreadable(
    "conflict_in_a_script", only(SCRIPT, CODE.replace("    p = share(y)\n", CONFLICT)), "merge"
)
unreadable("conflict_in_json", only(NOTEBOOK, "{\n" + CONFLICT + "}"), "merge conflict")


def another_assignment(d):
    code = samples.answers("hw4_adaboost")
    code[next(iter(code))] += "\n\n" + ANSWERS["gini"]
    d.only(NOTEBOOK, json.dumps(samples.notebook("hw4_adaboost", code)))


def another_script(d):
    d.unanswer()
    d.files["hw4.py"] = samples.COURSE.stub("hw4_adaboost", ".py").read_bytes()


unreadable("another_assignment", another_assignment, "another assignment")
FOREIGN = {
    "cells": [{"cell_type": "code", "source": "def entropy(text):\n    return len(set(text))"}]
}
moved(
    "another_courses_notebook",
    only("coding_theory.ipynb", json.dumps(FOREIGN)),
    loses="entropy",
    blank=ALL.replace("entropy", ""),
    attention="may be the wrong file",
    misplaced=NO_NOTEBOOK["misplaced"],
)
unreadable("unknown_coding", only(SCRIPT, f"# coding: klingon\n{CODE}"), "unknown `coding`")
unreadable("another_script", another_script, "another assignment")

written = kind("written answers")
written("as_a_code_cell", lambda d: d.retype("question-staircase", "code"))
written("with_markup", answer("question-staircase", "Since $a < b$ and **c** > d:\n\n- one"))


@written()
def in_a_new_cell(d):
    d.cell("question-staircase")["source"] = "YOUR ANSWER HERE"
    d.add(WRITTEN["question-staircase"], "question-staircase", "markdown")


def misplace(put):
    def happen(d):
        d.cell("question-staircase")["source"] = "YOUR ANSWER HERE"
        put(d, WRITTEN["question-staircase"])

    return happen


def in_another_notebook(d, text):
    cell = {"cell_type": "markdown", "source": text}
    d.files["answers.ipynb"] = json.dumps({"cells": [cell]})


for name, put in {
    "in_the_prompt": lambda d, text: d.write("prompt-staircase", f"The question? {text}"),
    "at_the_end": lambda d, text: d.add(text, kind="markdown"),
    "as_a_comment": lambda d, text: d.add(f"# {text}"),
    "in_the_script": lambda d, text: d.files.update({SCRIPT: f"{CODE}# {text}"}),
    "in_another_notebook": in_another_notebook,
}.items():
    written(name, misplace(put), misplaced="staircase", attention="No written answer")


@written(note="read from")
def in_a_copy_beside_the_stub(d):
    d.unanswer()
    d.name = "copy.ipynb"
    d.files |= {NOTEBOOK: d.blank, SCRIPT: CODE}


@written(attention="refers to sketch.jpg")
def in_a_photograph(d):
    d.write("question-staircase", "See sketch.jpg")
    d.files["sketch.jpg"] = b"\xff\xd8"


@written()
def with_pictures(d):
    d.add(
        "![a](attachment:my%20plot.png) ![b](attachment:lost.png) ![c](attachment:c.svg)"
        ' <img src="attachment:그림.png" width=300>',
        "question-staircase",
        "markdown",
    )["attachments"] = {
        "my plot.png": {"image/png": PIXEL},
        "그림.png": {"image/png": PIXEL},
        "c.svg": {"image/svg+xml": "<svg/>"},
    }


def pictures(megabytes):
    def happen(d):
        data = {"image/png": base64.b64encode(bytes(750_000)).decode(), "text/plain": "<Figure>"}
        figure = {"output_type": "display_data", "metadata": {}, "data": data}
        d.add("lab.depth()")["outputs"] = [figure] * megabytes

    return happen


large = kind("large")
large("three_megabytes_of_pictures", pictures(3))
large("thirty_megabytes_of_pictures", pictures(30), costly=True)
large("large_data_file", beside("data.csv", 2 * limits.SUBMISSION_BYTES))
large("many_scratch_cells", lambda d: [d.add(f"y = gini(y) + {i}") for i in range(1000)])

over = refused("past a limit")
over("too_many_bytes", beside("old.ipynb", limits.SUBMISSION_BYTES), "limit of 100 MB")
over("too_many_cells", lambda d: d.cells.extend([{}] * limits.NOTEBOOK_CELLS), "limit of 5,000")
over("too_much_code", scratch("#" * limits.CODE_CHARACTERS), "limit of 1,000,000")
over("too_many_statements", scratch("import a\n" * limits.STATEMENTS), "limit of 10,000")
over("too_tangled", scratch("(\n" * 20_000), f"limit of {limits.READING_STEPS:,}", costly=True)
over("too_slow_outside", scratch(f"{FOREVER}\n" * 400), "limit of 30 s", costly=True)


def many_files(count, suffix):
    return lambda d: d.files.update({"a.zip": zipped({f"{i}{suffix}": "" for i in range(count)})})


over("too_many_files", many_files(limits.SUBMISSION_ENTRIES + 1, ".png"), "limit of 5,000")
over("too_many_scripts", many_files(limits.CODE_FILES, ".py"), "limit of 200")
over(
    "too_large_unzipped",
    lambda d: d.files.update({"a.zip": zipped({"a.py": bytes(limits.SUBMISSION_BYTES)})}),
    "limit of 100 MB",
    costly=True,
)
