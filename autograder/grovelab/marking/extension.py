"""The Jupyter Server extension: the page's addresses, behind Jupyter's own sign-in.

Every server in the environment loads this, students' too. One serves a course only if its own
account can read it, and imports the rest of Grovelab only when the page is asked for.
"""

import asyncio
import getpass
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import Any

import msgspec
from jupyter_server.auth.decorator import authorized
from jupyter_server.auth.identity import PasswordIdentityProvider
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado import web
lazy from nbgrader.apps.baseapp import NbGrader

from grovelab.course.layout import Course
from grovelab.errors import explain
from grovelab.text import one_line
lazy from grovelab.classroom.room import Classroom
lazy from grovelab.marking.cards import templates
lazy from grovelab.marking.desk import Asker, Desk
lazy from grovelab.marking.enclosures import unnamed

ADDRESS = "/grovelab/mark"
_ACTIONS = "open|deal|save|look|whole|list|names|leave"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    office = {"office": _Office(Path(server.root_dir))}
    top = url_path_join(server.base_url, ADDRESS)
    routes = [
        (rf"{top}/?", _Index, office),
        (rf"{top}/([^/]+)", _Page, office),
        (rf"{top}/([^/]+)/({_ACTIONS})", _Action, office),
        (rf"{top}/([^/]+)/file/(\w+)/(\d{{1,6}})", _File, office),
    ]
    server.web_app.add_handlers(".*$", routes)  # type: ignore[no-untyped-call]


class _Office:
    """One server's course, and the thread that does its work so that Jupyter is not held up."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._desks: dict[str, Desk] = {}
        self._thread = ThreadPoolExecutor(1, "grovelab-marking")

    @cached_property
    def course(self) -> Course:
        """The one that the server was started in, or else the formgrader's."""
        try:
            course = Course.around(self._folder)
            if course is None:
                app = NbGrader()
                app.load_config_file()
                course = Course.around(Path(app.config.CourseDirectory.get("root", self._folder)))
            if course and course.assignments:
                return course
        except PermissionError:
            pass
        raise web.HTTPError(404, "This server has no Grovelab course that you can mark.")

    async def at_desk[T](self, assignment: str, work: Callable[[Desk], T]) -> T:
        loop = asyncio.get_running_loop()
        if assignment not in self._desks:
            self.require(assignment)
            self.course.require_current()
            room = Classroom.open(self.course)  # which changes directory, so not in the thread
            desk = await loop.run_in_executor(self._thread, Desk, room, assignment)
            self._desks.setdefault(assignment, desk)
        return await loop.run_in_executor(self._thread, work, self._desks[assignment])

    def require(self, assignment: str) -> None:
        if assignment not in self.course.assignments:
            raise web.HTTPError(404, "The course has no such assignment.")


class _Handler(JupyterHandler):
    auth_resource = "grovelab"

    def initialize(self, office: _Office) -> None:
        self.office = office

    @cached_property
    def nonce(self) -> str:
        return secrets.token_hex(16)

    @property
    def content_security_policy(self) -> str:
        """Whatever the server's is: on a hub, students' own pages come from the same host."""
        return (
            f"default-src 'none'; script-src 'nonce-{self.nonce}'; style-src 'unsafe-inline'; "
            "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
            "frame-ancestors 'none'"
        )

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cross-Origin-Opener-Policy", "same-origin")

    def write_error(self, status_code: int, **details: Any) -> None:
        """As JSON, since the policy above would strip Jupyter's own error page bare."""
        error = details.get("exc_info", (None, None))[1]
        message = error.log_message if isinstance(error, web.HTTPError) else None
        self.finish({"message": message or HTTPStatus(status_code).phrase})

    @property
    def is_shared_login(self) -> bool:
        """A token or a password tells Jupyter nothing of who has it. A hub's sign-in does."""
        return isinstance(self.identity_provider, PasswordIdentityProvider)

    @property
    def account(self) -> str:
        return getpass.getuser() if self.is_shared_login else str(self.current_user.username)

    def show(self, template: str, **values: object) -> None:
        top = url_path_join(self.base_url, ADDRESS)
        self.finish(templates().get_template(template).render(values, top=top, nonce=self.nonce))


class _Index(_Handler):
    @web.authenticated
    @authorized
    def get(self) -> None:
        self.show("index.html", assignments=self.office.course.assignments)


class _Page(_Handler):
    @web.authenticated
    @authorized
    def get(self, assignment: str) -> None:
        self.office.require(assignment)
        settings = {
            "assignment": assignment,
            "xsrf": self.xsrf_token.decode(),
            "account": self.account,
            "isSharedLogin": self.is_shared_login,
        }
        self.show("marking.html", assignment=assignment, settings=settings)


class _Action(_Handler, APIHandler):
    @web.authenticated
    @authorized
    async def post(self, assignment: str, action: str) -> None:
        name = one_line(self.get_query_argument("name", ""), 60) if self.is_shared_login else ""
        marker = f"{name} ({self.account})" if name else self.account
        asker, body = Asker(self.get_query_argument("page")[:32], marker), self.request.body
        try:
            reply = await self.office.at_desk(assignment, lambda d: d.reply(action, body, asker))
        except msgspec.DecodeError as error:
            raise web.HTTPError(400, "The request is malformed.") from error
        except Exception as error:
            if not (line := _without_a_path(error)):
                raise
            self.log.warning("%s", explain(error))
            self.set_status(409)
            reply = msgspec.json.encode({"message": line})
        await self.finish(reply)


class _File(_Handler):
    @web.authenticated
    @authorized
    async def get(self, assignment: str, id: str, number: str) -> None:
        """Only ever as a download, since a student's HTML must not run on this host."""
        path = await self.office.at_desk(assignment, lambda desk: desk.enclosure(id, int(number)))
        if path is None:
            raise web.HTTPError(404)
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename={unnamed(path, int(number))}")
        await self.finish(await asyncio.to_thread(path.read_bytes))


def _without_a_path(error: Any) -> str | None:
    """The cause and the remedy. A path might name a student, so only the server's log has it."""
    line = explain(OSError(error.errno, error.strerror) if isinstance(error, OSError) else error)
    return line and line.replace(", then run the command again", "")
