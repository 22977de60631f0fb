"""What the kit sets up in a notebook's kernel when it is imported."""

import sys

from grovekit.desk import reloading
from grovekit.desk.reading import CHECK_CELL
from grovekit.desk.sources import shell
from grovekit.desk.trying import is_validating


def attach() -> None:
    if not (ipython := shell()):
        return
    if is_validating():
        # nbgrader fails a check that writes to the stream of this name, if only a warning.
        vars(sys.stderr)["name"] = "stdout"
        # IPython's own `exit` would end the kernel, and with it the whole validation.
        ipython.user_ns.update(exit=sys.exit, quit=sys.exit)
        ipython.input_transformers_post.append(_shield_check)
    else:
        # After a cell too, to note the text of a script that it has just imported.
        for event in ("pre_run_cell", "post_run_cell"):
            ipython.events.register(event, lambda _: reloading.refresh(ipython.user_ns))


def _shield_check(lines: list[str]) -> list[str]:
    if not CHECK_CELL.fullmatch(cell := "".join(lines)):
        return lines
    return [f"__import__('grovekit').selfcheck.run_shielded({cell!r}, get_ipython().user_ns)\n"]
