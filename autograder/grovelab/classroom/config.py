"""What a course's nbgrader_config.py calls. Plugins are named, so that nothing loads until used."""

import asyncio
import traceback
from pathlib import Path
from typing import Any

from nbgrader import apps
from nbgrader.apps.baseapp import NbGrader
from traitlets.config import Config

from grovelab.classroom import team
from grovelab.classroom.plugins.failures import explain_failures
from grovelab.classroom.plugins.refusing import stop_command
from grovelab.classroom.precedence import Default, Required
lazy from grovelab.classroom.plugins.formgrader import plug_into

_PLUGINS = "grovelab.classroom.plugins"
# Not fetch, submit or validate: their files are the user's own, even when the user is staff.
_COMMANDS_THAT_WRITE_TO_THE_COURSE = (
    apps.AutogradeApp,
    apps.CollectApp,
    apps.GenerateAssignmentApp,
    apps.GenerateFeedbackApp,
    apps.GenerateSolutionApp,
    apps.ReleaseAssignmentApp,
    apps.ReleaseFeedbackApp,
    apps.ZipCollectApp,
)


def configure(c: Config) -> None:
    """Plug Grovelab into nbgrader. The course's other assignments go the stock way."""
    grading = Required(f"{_PLUGINS}.autograde.GradingExporter")
    c.Autograde.exporter_class = grading.merge_into(c.Autograde.get("exporter_class"))
    c.GenerateAssignment.preprocessors.append(f"{_PLUGINS}.release.AddKit")
    c.GenerateAssignment.preprocessors.append(f"{_PLUGINS}.refusing.RequireCurrent")
    pages = Default("grovelab.pages.feedback.exporter.PageExporter")
    c.GenerateFeedback.setdefault("exporter_class", pages)
    c.ExportApp.setdefault("plugin_class", Default(f"{_PLUGINS}.export.CsvExport"))
    c.ExchangeFactory.setdefault("collect", Default(f"{_PLUGINS}.collect.CarefulCollect"))
    c.ExchangeFactory.setdefault("release_assignment", Default(f"{_PLUGINS}.publish.Release"))
    c.ExchangeFactory.setdefault("release_feedback", Default(f"{_PLUGINS}.deliver.ReleaseFeedback"))

    app = _app_reading_the_configuration()
    if app is None or app.coursedir is None:
        return
    explain_failures(app, is_server=_is_formgrader(app))
    root = Path(c.CourseDirectory.get("root") or app.coursedir.root)
    if isinstance(app, (*_COMMANDS_THAT_WRITE_TO_THE_COURSE, apps.ExportApp)):
        stop_command(app, root)
    if team.is_shared(root):
        _configure_for_team(c, app, root)
    if _is_formgrader(app):
        plug_into(app)


def _configure_for_team(c: Config, app: Any, root: Path) -> None:
    if isinstance(app, apps.ExportApp):
        team.use_umask_for(Path(app.config.ExportPlugin.get("to") or "."))
        return
    if isinstance(app, _COMMANDS_THAT_WRITE_TO_THE_COURSE):
        team.use_umask_for(root)
    elif _is_formgrader(app):
        _use_umask_during_request(root)
    else:
        return
    c.CourseDirectory.groupshared = True
    # A student's copy gets the mode of what was released, which `groupshared` would widen.
    c.GenerateFeedback.setdefault("permissions", Default(644))


def _use_umask_during_request(root: Path) -> None:
    """The formgrader's server also saves its user's own files, and starts their kernels.

    Each of its buttons reads the configuration again, then does its work without yielding to the
    event loop. So the next turn of the loop is the time to put the user's umask back.
    """
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        return  # the server is only starting
    team.use_umask_for(root)
    loop.call_soon(team.use_personal_umask)


def _app_reading_the_configuration() -> Any:
    """A configuration file is not told who reads it, but the reader is among its callers."""
    callers = (frame.f_locals.get("self") for frame, _ in traceback.walk_stack(None))
    return next((caller for caller in callers if isinstance(caller, NbGrader)), None)


def _is_formgrader(app: Any) -> bool:
    # By name, since importing its class would load a web server into every command.
    return bool(app.name == "formgrade")
