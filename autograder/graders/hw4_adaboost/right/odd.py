"""hw4_adaboost with functions defined in unusual ways. It takes the middle one of tied stumps."""

import math
from functools import partial
from itertools import islice

from grovekit import Node

exponential_derivatives = lambda labels, f: [  # noqa: E731
    [(-t) ** order * math.e ** (-t * s) for t, s in zip(labels, f, strict=True)] for order in (1, 2)
]


def missed(stump, rows, labels, w):
    return math.fsum(w[stump.predict(rows) != labels]) / math.fsum(w)


class StumpFinder:
    def __call__(self, rows, labels, w):
        stumps = [
            Node(None, j, t, Node(sign), Node(-sign))
            for sign in (1, -1)
            for j, column in enumerate(rows.T)
            for t in sorted(set(column.tolist()), reverse=True)[1:]
        ]
        errors = [missed(stump, rows, labels, w) for stump in stumps]
        limit = min(errors) + 9e-10
        tied = [stump for stump, error in zip(stumps, errors, strict=True) if error <= limit]
        return tied[len(tied) // 2]


best_stump = StumpFinder()


def half_log_odds(floor, share):
    share = sorted([floor, share, 1 - floor])[1]
    return math.log(math.sqrt((1 - share) / share))


stump_weight = partial(half_log_odds, 1e-10)


def reweight(w, labels, guesses, step):
    moved = w * math.exp(step) ** -(labels * guesses)
    return moved / math.fsum(moved)


def rounds(rows, labels):
    w = abs(labels)
    while (error := missed(stump := best_stump(rows, labels, w), rows, labels, w)) < 0.5 - 9e-10:
        yield stump_weight(error), stump
        if not error:
            return
        # Afterwards the wrong rows hold half of the weight.
        wrong = stump.predict(rows) != labels
        w = w / (2 * (wrong * error + ~wrong * (1 - error)))


def fit_adaboost(rows, labels, limit):
    return tuple(islice(rounds(rows, labels), limit))


def margins(committee, rows, labels):
    agreeing = sum(say * (stump.predict(rows) == labels) for say, stump in committee)
    return (2 * agreeing / sum(say for say, _ in committee) - 1).tolist()
