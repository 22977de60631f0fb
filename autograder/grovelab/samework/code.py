"""Finds students whose code is the same, where that is too much to be chance.

Honest students who follow one lesson often write one function alike, and a large class has
millions of pairs. So agreement is weighed against how often this class agrees by chance.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, combinations, combinations_with_replacement
from math import comb, prod

from grovelab.samework.matches import REFERENCE, Exhibit, Match
from grovelab.samework.shapes import Code

SHORTEST = 50
"""The size below which code never counts. The graders' independent solutions agree at up to 48."""
SIZE_PER_HALVING = 5
"""A judgement: two students write a line, of about ten parts, alike one time in four."""
FLUKES = 1 / 500
"""A match is reported if chance would give fewer than this of its kind in the class."""
_FEWEST_COMPARISONS = 500  # a small class shows too little of chance to be held to a lower bar
_FEW, _FEW_OF_THE_CLASS = 3, 1 / 20

# A task, and the shape of an answer to it
_Form = tuple[str, bytes]
Class = Mapping[str, Mapping[str, Code]]
"""By student, then by task."""


def same_code(students: Class, reference: Mapping[str, Code]) -> list[Match]:
    """In the order of the reference's tasks."""
    forms = {student: _long_forms(code) for student, code in students.items()}
    found: dict[_Form, list[str]] = {}
    for student, shared in _like_the_reference(forms, _long_forms(reference)):
        for form in shared:
            found.setdefault(form, [REFERENCE]).append(student)
            del forms[student][form]
    alike: dict[_Form, set[str]] = defaultdict(set)
    for group, shared in _like_each_other(forms):
        for form in shared:
            alike[form] |= group
    everyone = {**students, REFERENCE: reference}
    matches = [
        Match(task, True, [Exhibit(who, everyone[who][task].source) for who in holders])
        for (task, _), holders in [*found.items(), *((f, sorted(s)) for f, s in alike.items())]
    ]
    order = {task: number for number, task in enumerate(reference)}
    return sorted(matches, key=lambda match: (order.get(match.name, 0), match.students))


def _long_forms(code: Mapping[str, Code]) -> dict[_Form, int]:
    """Each with its size."""
    return {(task, own.shape): own.size for task, own in code.items() if own.size >= SHORTEST}


def _like_the_reference(
    forms: Mapping[str, Mapping[_Form, int]], reference: Mapping[_Form, int]
) -> Iterator[tuple[str, list[_Form]]]:
    shared = {student: [f for f in own if f in reference] for student, own in forms.items()}
    alone = Counter(own[0] for own in shared.values() if len(own) == 1)
    for student, own in shared.items():
        evidence = [(reference[form], alone[form] - (len(own) == 1)) for form in own]
        if 1 < len(own) == len(reference) or _is_beyond_chance(evidence, len(forms)):
            yield student, own


def _like_each_other(
    forms: Mapping[str, Mapping[_Form, int]],
) -> Iterator[tuple[frozenset[str], list[_Form]]]:
    """The groups tried are those who share one form, or two, so no student meets each other one."""
    holders = Counter(form for own in forms.values() for form in own)
    sharing = defaultdict(list)
    for student, own in forms.items():
        for two in combinations_with_replacement([form for form in own if holders[form] > 1], 2):
            sharing[two].append(student)

    # Those who agree on one task and on no other show how often that happens by chance.
    alone = Counter[_Form]()
    for own in forms.values():
        twos = (two for two in combinations(own, 2) if len(sharing.get(two, ())) > 1)
        alone.update(own.keys() - chain.from_iterable(twos))
    flukes = Counter[str]()
    for (task, _), count in alone.items():
        flukes[task] += comb(count, 2)

    for group in {frozenset(students) for students in sharing.values() if len(students) > 1}:
        sizes = forms[min(group)]
        shared = [
            form
            for form in sizes
            # A form that as many others have reached is just the usual way to write it.
            if holders[form] < 2 * len(group) and all(form in forms[student] for student in group)
        ]
        if len(shared) == 1 and len(group) > max(_FEW, len(forms) * _FEW_OF_THE_CLASS):
            continue  # so is one that many have, who agree on nothing else
        evidence = [(sizes[form], flukes[form[0]] - comb(alone[form], 2)) for form in shared]
        if _is_beyond_chance(evidence, comb(len(forms), 2)):
            yield group, shared


def _is_beyond_chance(evidence: list[tuple[int, int]], comparisons: int) -> bool:
    """For each shared form: its size, and how many other comparisons agreed on its task alone."""
    chance = prod(
        flukes / comparisons if flukes else min(0.5 ** (size / SIZE_PER_HALVING), 1 / comparisons)
        for size, flukes in evidence
    )
    return chance * max(comparisons, _FEWEST_COMPARISONS) < FLUKES
