"""The most that can be said of some wrong results by looking at them."""

from grovekit.causes.comparisons import Comparison
from grovekit.causes.forms import wrong_form, wrong_length
from grovekit.causes.numbers import wrong_in_one_way, wrong_part
from grovekit.causes.trees import wrong_region
from grovekit.compare import Finding


def exact(failed: list[Comparison]) -> Finding | None:
    """One fault that accounts in full for all of them."""
    breaks_a_rule = failed[0].mismatch and failed[0].mismatch.finding
    return None if breaks_a_rule else wrong_in_one_way(failed) or wrong_form(failed)


def in_outline(failed: list[Comparison]) -> Finding | None:
    """The rule that the first breaks, as it is the one shown, and where all of them go wrong."""
    what = failed[0].mismatch.finding if failed[0].mismatch else None
    if part := wrong_part(failed):
        what = what or Finding(f"part:{part}", f"everything is right but {part}")
    what = what or wrong_length(failed)
    where = wrong_region(failed)
    if what and where:
        return Finding(f"{what.id}+{where.id}", f"{what.text}; {where.text}")
    return what or where
