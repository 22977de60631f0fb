"""The statements kept for a task give it the values that running every cell in turn would."""

import contextlib
import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grovelab.sandbox.runtime import Loaded
from grovelab.submission.submission import Submission
from submissions.seeded import seeded

FIRST = """\
K, TABLE, SIZES = 1, {0: 1}, [3, 1]
class Settings: k = 1
def helper(): return 1
J, same = 0, []
def other(): return 0
def set_up(): pass
def fill(table): pass
"""
ANSWERS = [
    "def gini(): return K, helper(), Settings.k, str(TABLE), str(SIZES)",
    "def gini(k=K, f=helper): return k, f(), str(SIZES)",
    "gini = (lambda k: lambda: (k, helper(), str(TABLE)))(K + 1)",
]
CELLS = """\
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
"""
cells = st.lists(
    st.sampled_from(CELLS.splitlines()).map(lambda c: c.replace("\\n", "\n")), max_size=7
)


@seeded(100)
@given(cells, st.sampled_from(ANSWERS), cells, cells)
def test_an_answer_gives_what_it_gave_at_its_check(above, answer, between, below):
    kernel, seen = {"np": np}, None
    for cell in [FIRST, *above, answer, *between]:
        with contextlib.suppress(Exception):
            exec(cell, kernel)
    with contextlib.suppress(Exception):
        seen = kernel["gini"]()

    sources = [FIRST, *above, answer, *between, 'check("gini")', *below]
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in sources]}
    submission = Submission({"a.ipynb": json.dumps(notebook).encode()}, "a", ["gini"])
    loaded = Loaded(submission.program("gini", [])[0])
    assert seen is None or loaded.names["gini"]() == seen
