"""Results of the right form whose numbers are all wrong in one way: a sign, a factor, rounding."""

import math
from collections.abc import Callable, Iterator
from numbers import Real

import numpy as np

from grovekit.causes.comparisons import Comparison
from grovekit.compare import Finding
from grovekit.records import Array

_FORMULAS: dict[str, tuple[str, Callable[[Array], Array]]] = {
    "sign": ("the sign is reversed", np.negative),
    "complement": ("you give 1 minus the right number", lambda want: 1 - want),
    "square": ("you give the square of the right number", np.square),
    "root": ("you give the square root of the right number", np.sqrt),
    "inverse": ("you give 1 over the right number", np.reciprocal),
    "natural_log": ("it is off by a factor of ln 2: check the base", lambda x: x * math.log(2)),
    "binary_log": ("it is off by a factor of ln 2: check the base", lambda x: x / math.log(2)),
}


def wrong_in_one_way(failed: list[Comparison]) -> Finding | None:
    """A relation between the right numbers and the wrong ones that holds in every failed call."""
    if not all(result.differences for result in failed):
        return None
    got, want = np.array([d[1:] for result in failed for d in result.differences]).T
    with np.errstate(all="ignore"):
        finding = next(_relations(got, want, _quantities(failed), len(failed)), None)
    part = wrong_part(failed)
    return finding._replace(text=f"in {part}, {finding.text}") if finding and part else finding


def wrong_part(failed: list[Comparison]) -> str:
    """The one kind of number that is ever wrong, if the rest of every result is right."""
    parts = {d.part for result in failed for d in result.differences}
    is_known = all(result.differences for result in failed)
    return parts.pop() if is_known and len(parts) == 1 else ""


def _relations(
    got: Array, want: Array, quantities: dict[str, Array], calls: int
) -> Iterator[Finding]:
    if not np.isfinite(got).any():
        text = "you get NaN or infinity, as from 0/0, the logarithm of 0 or an overflow"
        yield Finding("not_finite", text)
    # One round number is the half, the square or the rounding of another by mere chance.
    distinct = len(np.unique(want.round(9)))
    if distinct < 2 and _same(want.round(4), want):
        return
    for places in range(8) if got.any() else ():
        if _same(got, want.round(places), 1e-12) and places + distinct >= 3:
            to = f"{places} decimal places" if places else "whole numbers"
            yield Finding("rounded", f"your result is right but for rounding to {to}; do not round")
    if got.any() and _same(got, np.trunc(want)) and distinct >= 3:
        text = "the fractions are cut off, as when floats are put into an array of integers"
        yield Finding("truncated", text)
    for name, (text, formula) in _FORMULAS.items():
        if _same(got, formula(want)):
            yield Finding(name, text)
    for name, values in quantities.items():
        is_telling = len(np.unique(values)) > 1 or not _same(values, values.round())
        for sign, size in ((1, "large"), (-1, "small")) if is_telling else ():
            if _same(got, want * values**sign):
                yield Finding(f"factor:{name}", f"your result is too {size} by a factor of {name}")
            if _same(got, want + sign * values):
                yield Finding(f"offset:{name}", f"your result is too {size} by exactly {name}")
    ratios, gaps = got / want, got - want
    is_repeated = distinct > 1 and calls > 1
    if _is_constant(ratios, is_repeated) and abs(ratios[0] - 1) > 1e-3:
        yield Finding("factor", f"you give {ratios[0]:.4g} times the right number")
    if _is_constant(gaps, is_repeated) and abs(gaps[0]) > 1e-3:
        size = "large" if gaps[0] > 0 else "small"
        yield Finding("offset", f"your result is too {size} by exactly {abs(gaps[0]):.4g}")
    if (abs(gaps) < 1e-3 * np.maximum(abs(want), 1e-2)).all() and got.all():
        text = "your result is slightly off, as from rounding, float32, or a small constant added"
        yield Finding("slightly_off", text)


def _quantities(failed: list[Comparison]) -> dict[str, Array]:
    """The numbers that a result is often wrongly scaled by, with one value for each difference."""

    def known(result: Comparison) -> dict[str, float]:
        n = result.rows
        sizes = {"the number of rows": n, "n/(n - 1), for n rows": n / (n - 1)} if n > 1 else {}
        numbers = {f"`{k}`": float(v) for k, v in result.arguments.items() if isinstance(v, Real)}
        return sizes | numbers

    each = [known(result) for result in failed for _ in result.differences]
    names = [name for name in each[0] if all(name in values for values in each)]
    return {name: np.array([values[name] for values in each], float) for name in names}


def _is_constant(values: Array, is_repeated: bool) -> bool:
    """A value that was seen in only one call counts if it is too round to be an accident."""
    is_round = _same(values * 4, (values * 4).round())
    return bool(values[0]) and _same(values, values[:1]) and (is_repeated or is_round)


def _same(one: Array, other: Array, tolerance: float = 2e-6) -> bool:
    return bool((np.isfinite(other) & (abs(one - other) <= tolerance * abs(other) + 1e-13)).all())
