"""At its check, an answer sees in a confined worker just what it saw in a real kernel."""

import ast
import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jupyter_client.manager import start_new_kernel

from grovelab.sandbox import messages
from grovelab.sandbox.launch import start_launcher
from grovelab.sandbox.replay import Replay
from grovelab.sandbox.workers import Sandbox
from grovelab.submission.submission import Submission
from submissions.seeded import seeded
from tools import samples

pytestmark = pytest.mark.xdist_group("kernel")

# It also resets the libraries' state, since one kernel runs every example.
FIRST = """\
import builtins, decimal, functools, math, random, sys
import numpy as np
from grovekit import Node
np.seterr(all="warn"), np.set_printoptions(precision=8), random.seed(1), np.random.seed(1)
decimal.getcontext().prec = 28
Node.size = math.mine = builtins.EXTRA = None
K, TABLE, SIZES, REGISTRY = 1, {0: 1}, [3, 1], {}
class Settings: k = 1
def helper(): return 1
J, same = 0, []
def other(): return 0
def set_up(): pass
def fill(table): pass
def register(f): return REGISTRY.setdefault(f.__name__, f)
def libraries():
    draws = random.random(), np.random.rand()
    return np.geterr()["divide"], str(np.array([1 / 3])), decimal.Decimal(1) / 3, draws
"""
ANSWERS = [
    "def gini(): return K, helper(), Settings.k, TABLE, SIZES, sorted(REGISTRY)",
    "def gini(k=K, f=helper): return k, f(), SIZES, libraries()",
    "gini = (lambda k: lambda: (k, helper(), TABLE, EXTRA, math.mine))(K + 1)",
    "@functools.cache\ndef gini(): return Node(0.5).size, libraries(), globals()['J']",
    "class Gini:\n    def __call__(_): return [f() for f in REGISTRY.values()], J\ngini = Gini()",
]
STATEMENTS = """\
K = 2
K = K + 1
K += 5
K: int = 7
K = helper()
K = len(SIZES)
K = undefined
K, J = 4, 5
J = K * 10
K = J
for K in range(3): pass
for i in range(3): K = K + i
for i in []: K = 9
if K > 1: K = 0
while K < 4: K += 1
try: K = int("x")\\nexcept ValueError: K = K + 8
(K := 11)
SIZES = [K]
SIZES = [size + K for size in SIZES]
SIZES = [K for K in SIZES]
if SIZES: J = [J for J in [J]][0]
SIZES.append(K)
SIZES.sort()
SIZES += [2]
SIZES = SIZES + [4]
last = SIZES.pop()
np.random.default_rng(1).shuffle(SIZES)
same = SIZES
same.append(6)
TABLE = dict(a=K)
TABLE[K] = J
TABLE.update(b=helper())
del TABLE[0]
for i in range(2): TABLE[i] = i
Settings.k = K
setattr(Settings, "k", 12)
class Settings: k = K
def helper(): return K + 100
def helper(k=K): return k
def helper(): return other()
def other(): return J
def other(): return -K
helper = other
helper = lambda: len(TABLE)
from math import tau as K
import os as K
def set_up(): global K; K = 13
def set_up(): TABLE[5] = K
set_up()
done = set_up()
def fill(table): table[6] = 6
fill(TABLE)
fill(table=TABLE)
print(K, SIZES, TABLE)
Node.size = K
setattr(Node, "size", property(lambda node: node.value + J))
math.mine = SIZES
builtins.EXTRA = K
np.seterr(divide="raise")
old = np.seterr(all="ignore")
np.set_printoptions(precision=2)
decimal.getcontext().prec = 3
random.seed(K)
burnt = [random.random() for _ in SIZES]
np.random.shuffle(SIZES)
@register\\ndef first(): return K
@register\\ndef second(): return len(SIZES)
register(other)
REGISTRY.clear()
@functools.cache\\ndef helper(): return len(SIZES)
helper()
helper = functools.partial(max, K, 3)
class Base:\\n    def __init_subclass__(cls): TABLE[cls.__name__] = K
class Child(Base): pass
box = [TABLE]
box[0]["boxed"] = J
push = SIZES.append
push(8)
list(map(SIZES.append, range(2)))
globals()["K"] = 14
globals().update(J=15)
exec("K = 16")
sys.modules[__name__].J = 17
with np.errstate(all="raise"): K = 18
match SIZES:\\n    case [K, *_]: pass
del J
1 / 0
assert K > 2
raise ValueError
print "no"
%time K = 19
"""
statements = st.sampled_from([line.replace("\\n", "\n") for line in STATEMENTS.splitlines()])
cells = st.lists(st.lists(statements, min_size=1, max_size=3).map("\n".join), max_size=5)
SHOW = "def shown():\n    return repr(gini())"


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def sandbox():
    with contextlib.closing(Sandbox(start_launcher(samples.COURSE.kit, True))) as sandbox:
        yield sandbox


def in_the_kernel(kernel, sources):
    """What the answer gives after each cell has been run once, or the kind of its exception."""
    for source in ["get_ipython().reset(new_session=False)", *sources]:
        kernel.execute(source, silent=True, stop_on_error=False)
        kernel.get_shell_msg(timeout=60)
    kernel.execute("", user_expressions={"it": "shown()"})
    found = kernel.get_shell_msg(timeout=60)["content"]["user_expressions"]["it"]
    return found.get("ename") or ast.literal_eval(found["data"]["text/plain"])


def in_the_grader(sandbox, sources):
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in sources]}
    submission = Submission({"a.ipynb": json.dumps(notebook).encode()}, "a", ["gini"])
    with Replay(sandbox) as replay:
        replay.load(submission.programs.as_in_the_kernel("gini"))
        reply = messages.decode_reply(*replay.call("shown", [messages.encode_call([], {})]))
    return reply.value if isinstance(reply, messages.Returned) else reply.kind


@seeded(120)
@given(cells, st.sampled_from(ANSWERS), cells, cells)
def test_an_answer_gives_what_it_gave_at_its_check(kernel, sandbox, above, answer, between, below):
    sources = [FIRST, SHOW, *above, answer, *between]
    seen = in_the_kernel(kernel, sources)
    graded = in_the_grader(sandbox, [*sources, 'check("gini")', *below])
    # For a missing name, the grader reports the error that kept it from being defined.
    assert graded == seen or (seen == "NameError" and graded.endswith("Error"))
