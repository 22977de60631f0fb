"""Finds written answers that share long runs of words with each other or the model answer.

Formulas, numbers, code and tables are left out, since right answers must agree on them.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grovelab.samework.matches import REFERENCE, Exhibit, Match

PHRASE_WORDS = 5
FEWEST_PHRASES = 20
"""So 24 words in a row, or more in several runs."""
SHARE = 0.4
"""Of the shorter answer's phrases, unless they are `PLENTY`."""
PLENTY = 60
COMMONPLACE = 3
"""A phrase that is also in so many unrelated answers is the usual way to say it."""
ANSWER_CHARACTERS = 20_000
"""Only the start of a longer answer is compared."""

_LEFT_OUT = re.compile(
    r"""
    ```[^`]*``` | `[^`\n]*` | \$\$[^$]*\$\$ | \$[^$]*\$ | \\[A-Za-z]+
    | ^[ \t]*\|.* | ^.*\S(?:\t|[ ]{2})[ ]*[-+(\[]?\d.*     # a table's row, typed or pasted
    | \(attachment:picture-\d+\) | data:image/\S* | https?://\S*
    """,
    re.VERBOSE | re.MULTILINE,
)
_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"  # in Chinese and Japanese, two characters count as a word
_WORD = re.compile(rf"[{_UNSPACED}]{{2}}|[^\W\d_{_UNSPACED}]{{2,}}")


class _Answer(NamedTuple):
    student: str
    text: str
    phrases: set[int]


def phrases_in(text: str) -> list[int]:
    """A hash of each run of words, in order."""
    words = [word.casefold() for word in _WORD.findall(_prose(text))]
    return list(map(hash, zip(*(words[i:] for i in range(PHRASE_WORDS)), strict=False)))


def same_answers(
    name: str, answers: Mapping[str, str], model: str, lesson: set[int]
) -> Iterator[Match]:
    """For one question. The `lesson`'s phrases, among them the question's, are nobody's own."""
    # Each answer joins an earlier one that it is like, or else starts a group and is indexed.
    groups: list[list[_Answer]] = []
    index: dict[int, list[int]] = defaultdict(list)
    for student, whole in {REFERENCE: model, **answers}.items():
        text = unicodedata.normalize("NFC", whole[:ANSWER_CHARACTERS])
        answer = _Answer(student, text, set(phrases_in(text)) - lesson)
        if len(answer.phrases) < FEWEST_PHRASES:
            continue
        hits = Counter(number for phrase in answer.phrases for number in index.get(phrase, ()))
        likely = sorted(number for number, count in hits.items() if count >= FEWEST_PHRASES)
        alike = [groups[n] for n in likely if _are_alike(groups[n][0].phrases, answer.phrases)]
        if alike:
            alike[0].append(answer)
            continue
        for phrase in answer.phrases:
            if len(index[phrase]) <= COMMONPLACE:
                index[phrase].append(len(groups))
        groups.append([answer])

    # Only now is it known what the class says anyway.
    commonplace = {phrase for phrase, numbers in index.items() if len(numbers) > COMMONPLACE}
    for first, *others in groups:
        own = first.phrases - commonplace if others else set()
        if others := [other for other in others if _are_alike(own, other.phrases - commonplace)]:
            theirs = set().union(*(other.phrases for other in others))
            exhibits = [_exhibit(first, own & theirs), *(_exhibit(other, own) for other in others)]
            yield Match(name, False, exhibits)


def _are_alike(one: set[int], other: set[int]) -> bool:
    needed = min(SHARE * min(len(one), len(other)), PLENTY)
    return len(one & other) >= max(needed, FEWEST_PHRASES)


def _prose(text: str) -> str:
    """With spaces for what is left out, so that each word keeps its place."""
    return _LEFT_OUT.sub(lambda found: " " * len(found[0]), text)


def _exhibit(answer: _Answer, shared: set[int]) -> Exhibit:
    words = list(_WORD.finditer(_prose(answer.text)))
    passages: list[tuple[int, int]] = []
    for position, phrase in enumerate(phrases_in(answer.text)):
        if phrase in shared:
            start, end = words[position].start(), words[position + PHRASE_WORDS - 1].end()
            if passages and start <= passages[-1][1]:
                start = passages.pop()[0]
            passages.append((start, end))
    return Exhibit(answer.student, answer.text, passages)
