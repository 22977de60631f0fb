"""`grovelab mark`: starts a Jupyter server for the marking page, or points to the hub's."""

import os
from collections.abc import Sequence

from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join

from grovelab.classroom.room import Classroom
from grovelab.errors import GrovelabError
from grovelab.marking import extension


def open_page(room: Classroom, assignment: str, jupyter_options: Sequence[str]) -> None:
    """Serves it until interrupted."""
    with room.gradebook() as gradebook:
        room.require_not_lost(gradebook, [assignment])
        if not any(a.name == assignment and a.num_submissions for a in gradebook.assignments):
            raise GrovelabError(f"Nothing is graded yet. Run `grovelab grade {assignment}`.")
    page = url_path_join(extension.ADDRESS, assignment)
    # In a hub's terminal, the browser could not reach a second server.
    if (prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")) and not jupyter_options:
        own_server = os.environ.get("JUPYTERHUB_PUBLIC_URL") or prefix
        print(f"Open this address on the hub: {url_path_join(own_server, page)}")
        return
    server = ServerApp.instance(jpserver_extensions={extension.__name__: True})
    # As options, since those outrank the user's own settings for Jupyter.
    ours = [f"--ServerApp.root_dir={room.course.root}", f"--ServerApp.default_url={page}"]
    ours.append("--ServerApp.answer_yes=True")  # so that one Ctrl-C stops it
    if "--no-browser" not in jupyter_options:
        ours.append("--ServerApp.open_browser=True")
    server.initialize([*ours, *jupyter_options], find_extensions=False)
    server.start()
