"""A student's right answers to the first half of hw1_trees, for an accident to happen to."""

import io
import json
import zipfile

from tools import samples

ASSIGNMENT = "hw1_trees"
NOTEBOOK, SCRIPT = f"{ASSIGNMENT}.ipynb", f"{ASSIGNMENT}.py"
ANSWERS = {
    "gini": """\
def share(y):
    return sum(y.tolist()) / len(y) if len(y) else 0.0

def gini(y):
    p = share(y)
    return 2 * p * (1 - p)""",
    "entropy": """\
def entropy(y):
    p = share(y)
    return -sum(q * np.log2(q) for q in (p, 1 - p) if q > 0)""",
    "misclassification": """\
def misclassification(y):
    p = share(y)
    return min(p, 1 - p)""",
    "variance": """\
def variance(y):
    return np.var(y) if len(y) else 0.0""",
    "split_gain": """\
def split_gain(y, goes_left, criterion):
    sides = y[goes_left], y[~goes_left]
    return criterion(y) - sum(len(side) / len(y) * criterion(side) for side in sides)""",
    "gain_ratio": """\
def gain_ratio(y, goes_left):
    information = entropy(goes_left.astype(float))
    return split_gain(y, goes_left, entropy) / information if information else 0.0""",
}
CODE = "import numpy as np\n\n" + "\n\n".join(ANSWERS.values()) + "\n"
WRITTEN = {
    "question-two-levels": "Both children still predict the same class.",
    "question-staircase": "The error falls as one over the number of leaves.",
    "question-cardinality": "It has more thresholds to be lucky with.",
}


class Draft:
    """`files` holds all but the notebook, which is saved as `name` unless that is None."""

    def __init__(self, released):
        self.blank = released.read_bytes()
        self.notebook = samples.notebook(ASSIGNMENT, ANSWERS, blank=released)
        self.name, self.files = NOTEBOOK, {}
        self.encode = str.encode
        self.written = dict(WRITTEN)
        for question, text in WRITTEN.items():
            self.write(question, text)

    @property
    def cells(self):
        return self.notebook["cells"]

    def cell(self, id):
        """By its id, or a task's answer cell by the task."""
        return next(cell for cell in self.cells if cell["id"] in (id, f"answer-{id}"))

    def write(self, id, source):
        self.cell(id)["source"] = source
        if id in self.written:
            self.written[id] = source

    def edit(self, task, old, new):
        assert old in self.cell(task)["source"]
        self.write(task, self.cell(task)["source"].replace(old, new))

    def start(self, task, *lines):
        """Put `lines` at the start of a task's function."""
        header = next(row for row in ANSWERS[task].split("\n") if row.startswith(f"def {task}"))
        self.edit(task, header, "\n    ".join([header, *lines]))

    def add(self, source, after=None, kind="code"):
        cell = {"cell_type": kind, "id": f"own{len(self.cells)}", "metadata": {}, "source": source}
        if kind == "code":
            cell |= {"outputs": [], "execution_count": None}
        self.cells.insert(
            self.cells.index(self.cell(after)) + 1 if after else len(self.cells), cell
        )
        return cell

    def remove(self, *ids):
        for id in ids:
            self.cells.remove(self.cell(id))
            self.written.pop(id, None)

    def retype(self, id, kind):
        cell = self.cell(id)
        cell.pop("outputs", None), cell.pop("execution_count", None)
        cell |= {"cell_type": kind} | (
            {"outputs": [], "execution_count": None} if kind == "code" else {}
        )

    def forget_ids(self):
        for number, cell in enumerate(self.cells):
            cell |= {"metadata": {}, "id": f"pasted{number}"}

    def unanswer(self):
        """Put the stubs back. The written answers stay."""
        for cell in json.loads(self.blank)["cells"]:
            if cell["id"].startswith("answer-"):
                self.write(cell["id"], cell["source"])

    def only(self, name, content):
        """Hand in this file and no notebook."""
        self.name, self.written = None, {}
        self.files[name] = content

    def data(self):
        return self.encode(json.dumps(self.notebook, indent=1, ensure_ascii=False))

    def save(self, folder):
        folder.mkdir(parents=True)
        for name, content in (self.files | ({self.name: self.data()} if self.name else {})).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, int):  # a sparse file of that size
                with (folder / name).open("wb") as file:
                    file.truncate(content)
            else:
                (folder / name).write_bytes(
                    content.encode() if isinstance(content, str) else content
                )


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
