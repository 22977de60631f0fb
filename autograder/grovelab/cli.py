"""The `grovelab` command. Its imports are lazy, so that a subcommand loads only what it uses."""

import gc
import importlib.util
import shlex
import sys
from pathlib import Path
from typing import Any

import click
lazy import msgspec

from grovelab.classroom.team import use_umask_for
from grovelab.course.layout import Course
from grovelab.errors import GrovelabError, explain
lazy from grovelab import results, terminal
lazy from grovelab.authoring.audit import audit
lazy from grovelab.authoring.build import build
lazy from grovelab.classroom.batch import grade_class
lazy from grovelab.classroom.blank import class_setup
lazy from grovelab.classroom.room import Classroom
lazy from grovelab.classroom.settings import FeedbackSettings, Settings
lazy from grovelab.installing.cache import shipped_course
lazy from grovelab.installing.init import init
lazy from grovelab.installing.upgrade import upgrade
lazy from grovelab.lms.download import open_download
lazy from grovelab.lms.exporting import export_marks
lazy from grovelab.lms.gradefile import read_grade_file
lazy from grovelab.lms.importing import import_download
lazy from grovelab.marking.rescoring import rescore
lazy from grovelab.marking.serving import open_page
lazy from grovelab.marking.sheet_export import export_sheet
lazy from grovelab.marking.sheet_import import import_sheet
lazy from grovelab.pages.feedback.writing import write_pages
lazy from grovelab.pages.report import write_report
lazy from grovelab.pages.status import status_table
lazy from grovelab.pages.term import term_sheet
lazy from grovelab.running.cluster import cluster_pool
lazy from grovelab.running.pool import cores, local_pool
lazy from grovelab.running.scoring import score_paths

SEED = click.IntRange(0, 2**63 - 1)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
encoding_option = click.option(
    "--encoding", default="utf-8", show_default=True, help="The CSV file's text encoding."
)
from_option = click.option(
    "--from",
    "source",
    metavar="PATH_OR_URL",
    help="Grovelab's source: a folder, an sdist or a git URL. Default: where pip took it from.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), help="How many to grade at once. Default: one per core."
)
unconfined_option = click.option(
    "--unconfined",
    is_flag=True,
    help="Run students' code with no confinement. Use it only if you trust the code.",
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a pager or `head` stops reading
        except Exception as error:
            if line := explain(error):
                raise click.ClickException(line) from None
            raise


@click.group(cls=_Commands)
@click.version_option(package_name="grovelab")
def main() -> None:
    """Autograded exercises on decision trees and gradient boosting."""
    gc.set_threshold(200_000)  # importing nbgrader otherwise spends much of its time collecting
    # jsonschema takes a second to build this optional checker of IRIs, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


@main.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--course-id", default="grovelab", show_default=True, help="nbgrader's id for a new course."
)
@click.option("--group", metavar="NAME", help="Share the course with this Unix group.")
@from_option
def init_command(folder: Path, course_id: str, group: str | None, source: str | None) -> None:
    """Lay out a course, or add these assignments to an existing nbgrader course."""
    for remark in init(folder, course_id, group, source):
        click.echo(remark)
    first = Course(folder).assignments[0]
    step = f"cd {shlex.quote(str(folder))} && nbgrader generate_assignment {first}"
    click.echo(f"The course is ready. Next: {step}")


@main.command()
@from_option
def upgrade_command(source: str | None) -> None:
    """Bring this course up to the installed Grovelab, keeping your edits and all marks."""
    outcome = upgrade(_course_of_any_edition(), source)
    click.echo("\n".join(outcome.remarks))
    if not outcome.is_buildable:
        raise SystemExit(1)


@main.command()
@click.argument("assignments", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail if a generated file is stale.")
@click.option("--force", is_flag=True, help="Replace a master edited by hand, keeping a copy.")
def build_command(assignments: tuple[str, ...], check: bool, force: bool) -> None:
    """Generate masters and stubs from the lessons and solutions."""
    course = _course_here()
    names = [course.require(name) for name in assignments] or course.assignments
    stale = [str(path.relative_to(course.root)) for path in build(course, names, check, force)]
    if check and stale:
        raise GrovelabError(f"Out of date: {', '.join(stale)}. Run `grovelab build`.")
    click.echo("\n".join(f"Wrote {name}" for name in stale) or "Everything is up to date.")
    for name in names:
        if str(course.master(name).relative_to(course.root)) in stale and course.is_graded(name):
            for line in rescore(Classroom.open(course), name):
                click.echo(line)


@main.command()
@click.argument("assignment")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
@click.option("--seed", type=SEED, help="The seed of the hidden data. Default: the course's, or 0.")
@from_option
@jobs_option
@unconfined_option
def score(
    assignment: str,
    paths: tuple[Path, ...],
    as_json: bool,
    seed: int | None,
    source: str | None,
    jobs: int | None,
    unconfined: bool,
) -> None:
    """Score notebooks, scripts or folders. No course or gradebook is needed.

    In a course it uses that course's graders. Elsewhere it uses those that Grovelab came with.
    """
    course = Course.around(Path.cwd(), outside=paths) or shipped_course(source)
    course.require_current()
    assignment = course.require(assignment)
    scored = score_paths(course, assignment, paths, seed, jobs, confined=not unconfined)
    if as_json:
        document = {"version": results.VERSION, "assignment": assignment, "submissions": scored}
        click.echo(msgspec.json.format(msgspec.json.encode(document), indent=1))
    else:
        click.echo("\n\n".join(map(terminal.with_feedback, scored)))
    if any(result.status != "graded" for result in scored):
        raise SystemExit(1)


@main.command()
@click.argument("assignment")
@click.option(
    "--student", "students", multiple=True, help="Grade only this student. May be repeated."
)
@click.option(
    "--accept",
    "accepted",
    metavar="STUDENT",
    multiple=True,
    help="Count this student's work though it came after their feedback. May be repeated.",
)
@click.option("--force", is_flag=True, help="Grade again even what has not changed.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@jobs_option
@unconfined_option
def grade(
    assignment: str,
    students: tuple[str, ...],
    accepted: tuple[str, ...],
    force: bool,
    scheduler: str | None,
    jobs: int | None,
    unconfined: bool,
) -> None:
    """Grade all collected submissions into nbgrader's gradebook."""
    course = _course_here()
    assignment = course.require(assignment)

    room = Classroom.open(course)
    setup, settings = class_setup(room, assignment, unconfined), Settings(room, assignment)
    settings.force |= force
    if scheduler is None:
        pool = local_pool(setup, jobs or cores())
    elif importlib.util.find_spec("distributed"):
        pool = cluster_pool(setup, scheduler)
    else:
        raise GrovelabError("--scheduler needs Dask: install Grovelab with its [dask] extra.")
    run = grade_class(room, setup, pool, settings, students, accepted)
    click.echo(run)
    if not run.is_complete:
        raise SystemExit(1)


@main.command()
@click.argument("assignment")
@click.option(
    "--student", "students", multiple=True, help="Write only this student's. May be repeated."
)
def feedback(assignment: str, students: tuple[str, ...]) -> None:
    """Write each student's feedback page into feedback/."""
    course = _course_here()
    assignment = course.require(assignment)

    room = Classroom.open(course)
    written = write_pages(room, assignment, FeedbackSettings(room, assignment), students)
    click.echo(written)
    if written.not_graded:
        raise SystemExit(1)


@main.command()
@click.option("--csv", "as_csv", is_flag=True, help="Print each student's marks and total instead.")
def status(as_csv: bool) -> None:
    """Show how far each assignment has got, and the next command to run."""
    course = _course_here()
    gc.disable()  # nearly all that this command makes is needed to its end

    room = Classroom.open(course)
    click.echo(term_sheet(room) if as_csv else status_table(room), nl=False)


@main.command()
@click.argument("assignment")
def report(assignment: str) -> None:
    """Write the class report and the per-task marks into reports/."""
    course = _course_here()
    assignment = course.require(assignment)
    gc.disable()  # nearly all that this command makes is needed to its end

    for path in write_report(Classroom.open(course), assignment):
        click.echo(f"Wrote {path}")


@main.command("import")
@click.argument("assignment")
@click.argument("download", metavar="ZIP", type=FILE)
@click.option(
    "--roster",
    metavar="GRADEFILE",
    type=FILE,
    help="The LMS's grade file, which matches uploads to students. Recommended.",
)
@click.option(
    "--timezone",
    metavar="ZONE",
    help="Take hand-in times from a Moodle roster, which are in this time zone.",
)
@encoding_option
@click.option(
    "--zip-encoding",
    default="utf-8",
    show_default=True,
    help="The text encoding of the file names in the zip.",
)
def import_(
    assignment: str,
    download: Path,
    roster: Path | None,
    timezone: str | None,
    encoding: str,
    zip_encoding: str,
) -> None:
    """Take submissions from a Canvas or Moodle bulk download."""
    course = _course_here()
    assignment = course.require(assignment)
    sheet = read_grade_file(roster, encoding) if roster else None
    people = [person for person, _ in sheet.people] if sheet else []
    with open_download(download, zip_encoding, people) as opened:
        summary = import_download(Classroom.open(course), assignment, opened, sheet, timezone)
    click.echo(summary)
    if not summary.complete:
        raise SystemExit(1)


@main.command()
@click.argument("assignment")
@click.argument("gradefile", type=FILE)
@click.option(
    "-o", "--output", type=Path, help="The file to write. Default: GRADEFILE-ASSIGNMENT.csv."
)
@click.option(
    "--column",
    metavar="NAME",
    help="The column to fill, if the assignment's name does not identify it.",
)
@click.option(
    "--partial", is_flag=True, help="Also export students whose written answers are not all marked."
)
@click.option("--scale", is_flag=True, help="Scale the marks to the grade file's maximum.")
@click.option(
    "--feedback/--no-feedback",
    default=True,
    help="Whether to zip the feedback for the LMS as well. That counts as releasing it.",
)
@encoding_option
def export(assignment: str, gradefile: Path, output: Path | None, **options: Any) -> None:
    """Fill the marks into a copy of a Canvas or Moodle grade file, and zip the feedback."""
    course = _course_here()
    assignment = course.require(assignment)
    output = output or gradefile.with_name(f"{gradefile.stem}-{assignment}{gradefile.suffix}")
    click.echo(export_marks(Classroom.open(course), assignment, gradefile, output, **options))


@main.command()
@click.argument("assignment")
@click.option(
    "--export",
    "blank",
    metavar="FILE.csv",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the answers still to mark to a sheet, for markers with no account.",
)
@click.option("--import", "filled", metavar="FILE.csv", type=FILE, help="Save a sheet's marks.")
@click.option("--marker", metavar="NAME", help="Who gave the imported marks whose rows do not say.")
@encoding_option
@click.argument("jupyter_options", nargs=-1, metavar="[-- JUPYTER_OPTIONS]")
def mark(
    assignment: str,
    blank: Path | None,
    filled: Path | None,
    marker: str | None,
    encoding: str,
    jupyter_options: tuple[str, ...],
) -> None:
    """Mark the written answers, question by question, in the browser or on a sheet.

    Options after -- go to the Jupyter server, as in `-- --no-browser --port 9000`.
    """
    if blank and filled:
        raise click.UsageError("Give --export or --import, not both.")
    if jupyter_options and (blank or filled or not jupyter_options[0].startswith("-")):
        raise click.UsageError(f"Got unexpected extra argument ({jupyter_options[0]})")
    if marker and not filled:
        raise click.UsageError("--marker goes with --import. The page asks for your name itself.")
    course = _course_here()
    assignment = course.require(assignment)
    if blank:
        click.echo(export_sheet(Classroom.open(course), assignment, blank))
    elif filled:
        outcome = import_sheet(Classroom.open(course), assignment, filled, encoding, marker)
        click.echo(outcome)
        if not outcome.complete:
            raise SystemExit(1)
    else:
        open_page(Classroom.open(course), assignment, jupyter_options)


@main.command()
@click.argument("assignments", nargs=-1)
@click.option("--seeds", default=3, type=click.IntRange(1), help="How many seeds to try.")
@click.option("--mutants", is_flag=True, help="Also mutate the reference mechanically.")
@jobs_option
@unconfined_option
def audit_command(
    assignments: tuple[str, ...], seeds: int, mutants: bool, jobs: int | None, unconfined: bool
) -> None:
    """Prove the graders on the right solutions and known mistakes in their folder."""
    course, sound = _course_here(), True
    for name in [course.require(name) for name in assignments] or course.assignments:
        findings = audit(course, name, seeds, mutants, jobs, confined=not unconfined)
        click.echo(findings)
        sound &= not findings.faults
    if not sound:
        raise SystemExit(1)


def _course_here() -> Course:
    course = _course_of_any_edition()
    course.require_current()
    return course


def _course_of_any_edition() -> Course:
    course = Course.around(Path.cwd())
    if course is None:
        raise GrovelabError("This is not a Grovelab course. Make one with `grovelab init DIR`.")
    use_umask_for(course.root)
    return course
