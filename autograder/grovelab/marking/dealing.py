"""Deals the waiting answers out to markers, so that no two have the same one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct, field

from grovelab.classroom import leases
from grovelab.classroom.by_hand import turn_to_write
from grovelab.marking.answers import Answer
from grovelab.marking.roll import Roll


class Seen(Struct, frozen=True):
    """An answer and its mark, as a page has them."""

    id: str
    digest: str
    revision: str

    @classmethod
    def of(cls, answer: Answer) -> Seen:
        return cls(answer.id, answer.digest, answer.revision)


class Hand(Struct):
    """What a page asks for. It gives up whatever it does not `hold`."""

    question: str
    hold: list[Seen] = field(default_factory=list)
    want: int = 0
    after: str = ""
    """The answer that it was dealt last."""
    skip: set[str] = field(default_factory=set)


class Deal(NamedTuple):
    groups: list[list[Answer]]
    """Each is an answer, and then those identical to it."""
    changed: list[str]
    """Those held that are no longer as they were seen."""
    with_others: dict[str, str]
    """The marker of each waiting answer that another page holds."""


def deal(roll: Roll, hand: Hand, holder: str, marker: str) -> Deal:
    cell = roll.questions[hand.question].cell
    roll.order(hand.question)  # the first time it reads every notebook, so not while others wait
    with turn_to_write(roll.gradebook, roll.assignment) as db:
        roll.catch_up()
        answers = roll.answers[hand.question]
        waiting = {id for id, answer in answers.items() if answer.cell.waits}
        leases.release(db, holder)
        others = {id: who for id, who in leases.leased(db, cell).items() if id in waiting}
        mine = {seen.id for seen in hand.hold} & waiting - others.keys()
        free = waiting - others.keys() - mine - hand.skip
        identical_to, groups = twins(roll, hand.question), list[list[Answer]]()
        for id in _from_the_best_place(roll.order(hand.question), hand.after, free, bool(others)):
            if len(groups) >= hand.want:
                break
            if id in free:
                group = [answers[id], *(a for a in identical_to(answers[id]) if a.id in free)]
                groups.append(group)
                free -= {answer.id for answer in group}
                mine |= {answer.id for answer in group}
        leases.lease(db, cell, mine, holder, marker)
    changed = [s.id for s in hand.hold if s.id not in answers or s != Seen.of(answers[s.id])]
    return Deal(groups, changed, others)


def leave(roll: Roll, holder: str) -> None:
    with turn_to_write(roll.gradebook, roll.assignment) as db:
        leases.release(db, holder)


def twins(roll: Roll, question: str) -> Callable[[Answer], list[Answer]]:
    """Finds the others that can be marked with an answer: the same, and marked the same so far."""
    by_digest = defaultdict(list)
    for answer in roll.answers[question].values():
        by_digest[answer.digest].append(answer)

    def state(answer: Answer) -> object:
        ticks = answer.cell.note and answer.cell.note.ticks
        return answer.cell.waits, answer.score, answer.comment, ticks

    def identical_to(answer: Answer) -> list[Answer]:
        same = [other for other in by_digest[answer.digest] if state(other) == state(answer)]
        alone = [other for other in same if roll.gist(other).stands_alone]
        return [other for other in alone if other is not answer and roll.gist(answer).stands_alone]

    return identical_to


def _from_the_best_place(
    order: list[str], after: str, free: set[str], has_company: bool
) -> Iterator[str]:
    """A marker goes on from where they were. One who joins others starts well away from them."""
    start = order.index(after) if after in order else 0
    if has_company and free and after not in order:
        runs = groupby(range(len(order)), lambda place: order[place] in free)
        longest = max((list(run) for is_free, run in runs if is_free), key=len)
        start = longest[len(longest) // 2]
    yield from order[start:] + order[:start]
