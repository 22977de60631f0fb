"""The `grovelab` command. Each subcommand imports what it needs, so that `--help` is quick."""

from pathlib import Path
from typing import Any

import click

from grovelab.course import Course
from grovelab.errors import GrovelabError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GrovelabError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="grovelab")
def main() -> None:
    """Autograded exercises on decision trees and gradient boosting."""


@main.command()
@click.argument("assignments", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail if a generated file is stale.")
@click.option("--force", is_flag=True, help="Replace a master edited by hand, keeping a copy.")
def build(assignments: tuple[str, ...], check: bool, force: bool) -> None:
    """Generate masters and stubs from the lessons and solutions."""
    from grovelab.authoring.build import build

    course = _course_here()
    names = [course.require(name) for name in assignments] or course.assignments
    stale = [str(path.relative_to(course.root)) for path in build(course, names, check, force)]
    if check and stale:
        raise GrovelabError(f"Out of date: {', '.join(stale)}. Run `grovelab build`.")
    click.echo("\n".join(f"Wrote {name}" for name in stale) or "Everything is up to date.")


def _course_here() -> Course:
    course = Course.around(Path.cwd())
    if course is None:
        raise GrovelabError("This is not a Grovelab course. Make one with `grovelab init DIR`.")
    return course
