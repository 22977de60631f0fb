"""A real course whose commands run in this process, which spares each its second of imports."""

import contextlib
import csv
import io
import json
import logging
import re
from datetime import datetime, timedelta

from bs4 import BeautifulSoup
from click.testing import CliRunner
from nbgrader.apps import ExportApp, NbGraderAPI
from nbgrader.exchange import ExchangeFactory
from traitlets.config import Config

from courses import SampleCourse
from grovelab.classroom.room import Classroom
from grovelab.cli import main
from grovelab.course.layout import Course
from tools import samples

HW = "hw4_adaboost"
RIGHT = samples.answers(HW)
POINTS = samples.COURSE.points(HW)
QUESTIONS = ("question-half", "question-edges", "question-noise")
DUE = datetime(2030, 1, 10)
CANVAS = "Student,ID,SIS Login ID,hw4 (9)\nPoints Possible,,,100\n"


def number(text):
    return float(text) if text else None


def rows_of(text):
    rows = csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""))
    return {row.get("student_id") or row["SIS Login ID"]: row for row in rows}


class Office(SampleCourse):
    @property
    def room(self):
        return Classroom.open(Course(self.root))

    def grovelab(self, *arguments, status=0):
        with contextlib.chdir(self.root):
            done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert status is None or done.exit_code == status, done.output
        return done.output

    def grade(self, *options, status=0):
        return self.grovelab("grade", HW, "--jobs=1", *options, status=status)

    def button(self, name, *arguments, succeeds=True):
        """One of the formgrader's, which run the converters of nbgrader's commands."""
        room = self.room
        with contextlib.chdir(self.root):
            api = NbGraderAPI(room.folders, config=room.config, log_level="INFO")
            done = getattr(api, name)(HW, *arguments)
        assert succeeds is None or done["success"] == succeeds, done
        return done.get("log", "")

    def submit(self, student, code=RIGHT, written="Because.", hours_late=-1, edit=None):
        """`edit` may change the notebook's cells, which it gets as a list."""
        folder = self.root / "submitted" / student / HW
        notebook = samples.notebook(HW, code, written)
        if edit:
            edit(notebook["cells"])
        samples.save(notebook, folder / f"{HW}.ipynb")
        (folder / "timestamp.txt").write_text(f"{DUE + timedelta(hours=hours_late)} UTC")
        return folder

    def collect(self, student, code, at):
        """Hands in through the exchange, so that the earlier submission is kept."""
        inbound = self.root / "exchange/grovelab/inbound" / f"{student}+{HW}+{at} UTC+x"
        samples.save(samples.notebook(HW, code, "Because."), inbound / f"{HW}.ipynb")
        (inbound / "timestamp.txt").write_text(f"{at} UTC")
        (inbound / "submission_secret.txt").write_text(f"secret of {student} at {at}")
        room = self.room
        room.folders.assignment_id = HW
        collector = ExchangeFactory(config=room.config).Collect(
            coursedir=room.folders, config=room.config, update=True, check_owner=False
        )
        collector.start()

    def mark_all(self, student, score=5):
        for question in QUESTIONS:
            self.mark(student, HW, question, score)

    def set_due_date(self, date=DUE):
        with self.gradebook() as gradebook:
            gradebook.update_or_create_assignment(HW, duedate=date)

    def set_points(self, points):
        """By cell, in the master; then generates the assignment again."""
        master = Course(self.root).master(HW)
        notebook = json.loads(master.read_bytes())
        for cell in notebook["cells"]:
            if cell["id"] in points:
                cell["metadata"]["nbgrader"]["points"] = points[cell["id"]]
        samples.save(notebook, master)
        self.button("generate_assignment")

    def configure(self, line):
        with (self.root / "nbgrader_config.py").open("a") as config:
            config.write(f"{line}\n")

    def autograded(self, student):
        return self.root / "autograded" / student / HW / f"{HW}.ipynb"

    def to_mark(self, student):
        """The cells that the formgrader asks a person for."""
        with self.gradebook() as gradebook:
            grades = gradebook.find_submission_notebook(HW, HW, student).grades
            return {grade.name for grade in grades if grade.needs_manual_grade}

    def flagged(self):
        with self.gradebook() as gradebook:
            listed = gradebook.notebook_submission_dicts(HW, HW)
            return {row["student"] for row in listed if row["flagged"]}

    def export(self):
        """Each student's row from the plugin that `nbgrader export` is configured with."""
        room, path = self.room, self.root / "grades.csv"
        app = ExportApp(config=room.config, log_level=logging.ERROR)
        app.coursedir = room.folders
        app.update_config(Config({"ExportPlugin": {"to": str(path), "assignment": [HW]}}))
        app.init_plugin()
        with room.gradebook() as gradebook:
            app.plugin_inst.export(gradebook)
        return rows_of(path.read_text("utf-8"))

    def scores(self):
        """The final marks, once every table that has them is seen to agree."""
        exported = self.export()
        self.grovelab("report", HW)
        sheet = self.root / "canvas.csv"
        sheet.write_text(CANVAS + "".join(f"{s},{i},{s},\n" for i, s in enumerate(exported, 1)))
        self.grovelab("export", HW, sheet, "--scale", "-o", "filled.csv")
        reported = rows_of((self.root / "reports" / f"{HW}.csv").read_text("utf-8"))
        filled = rows_of((self.root / "filled.csv").read_text("utf-8"))
        term = rows_of(self.grovelab("status", "--csv"))
        scores = {student: number(row["score"]) for student, row in exported.items()}
        for student, score in scores.items():
            assert number(reported[student]["score"]) == number(term[student][HW]) == score
            assert number(reported[student]["raw_score"]) == number(exported[student]["raw_score"])
            scaled = score and round(score * (100 / float(exported[student]["max_score"])), 2)
            assert number(filled[student]["hw4 (9)"]) == scaled
        return scores

    def feedback(self, student):
        """The words of a page that is made now."""
        self.button("generate_feedback", student)
        page = (self.root / "feedback" / student / HW / f"{HW}.html").read_text("utf-8")
        body = BeautifulSoup(page[page.index("<body>") :], "html.parser")
        return re.sub(r"\s+", " ", body.get_text()).strip()

    def status(self):
        """Its four counts and the next command."""
        line = next(row for row in self.grovelab("status").splitlines() if row.startswith(HW))
        _, *counts, step = line.split(maxsplit=5)
        return (*map(int, counts), step)
