"""The most that can be said of some wrong results by looking at them."""

from grovekit.causes.forms import wrong_form
from grovekit.causes.numbers import wrong_in_one_way, wrong_part
from grovekit.causes.outcomes import Outcome
from grovekit.causes.trees import wrong_region
from grovekit.compare import Finding


def what_is_wrong(failed: list[Outcome]) -> Finding | None:
    """The finding is true of all of them, or else of the first, which the student is shown."""
    first = failed[0].mismatch
    what = first.finding if first else None
    if not what and (exact := wrong_in_one_way(failed) or wrong_form(failed)):
        return exact
    if part := wrong_part(failed):
        what = what or Finding(f"part:{part}", f"everything is right but {part}")
    where = wrong_region(failed)
    if what and where:
        return Finding(f"{what.id}+{where.id}", f"{what.text}, and {where.text}")
    return what or where
