"""hw2_pruning by weakest links, with no recursion, and with functions defined in unusual ways."""

import copy
from collections import Counter
from functools import partial

import numpy as np

squared_cost = lambda t: len(t) and len(t) * np.var(t)  # noqa: E731


def outside_majority(classes, labels):
    counts = Counter(labels.tolist())
    return len(labels) - max(counts[label] for label in classes)


error_cost = partial(outside_majority, (0, 1))


class LeafCounter:
    def __call__(self, root):
        nodes = [root]
        for node in nodes:
            if node.feature is not None:
                nodes.extend((node.left, node.right))
        return (len(nodes) + 1) // 2


count_leaves = LeafCounter()


class Shrinking:
    """A copy of a tree that loses one weakest link at a time."""

    def __init__(self, root, rows, targets, loss):
        self.root = copy.deepcopy(root)
        self.parts, self.loss = (rows, targets), loss

    def survey(self):
        """The total cost, the leaf count and each inner node's critical alpha."""
        order = [(self.root, *self.parts)]
        for node, rows, targets in order:
            if not node.is_leaf:
                left = rows[:, node.feature] <= node.threshold
                order.append((node.left, rows[left], targets[left]))
                order.append((node.right, rows[~left], targets[~left]))
        below, links = {}, []
        for node, _, targets in reversed(order):
            own = total = self.loss(targets)
            leaves = 1
            if not node.is_leaf:
                (a, m), (b, n) = below[id(node.left)], below[id(node.right)]
                total, leaves = a + b, m + n
                links.append(((own - total) / (leaves - 1), node))
            below[id(node)] = total, leaves
        return *below[id(self.root)], links

    def steps(self, limit):
        while links := self.survey()[2]:
            price, node = min(links, key=lambda link: link[0])
            if price > limit:
                return
            node.feature = node.threshold = node.left = node.right = None
            yield price


def cost_complexity(root, rows, targets, price, loss):
    total, leaves, _ = Shrinking(root, rows, targets, loss).survey()
    return total + price * leaves


def prune(root, rows, targets, price, loss):
    tree = Shrinking(root, rows, targets, loss)
    list(tree.steps(price))
    return tree.root


def pruning_path(root, rows, targets, loss):
    """One entry per collapse: those that share an alpha count as one."""
    tree = Shrinking(root, rows, targets, loss)
    steps = [(price, count_leaves(tree.root)) for price in tree.steps(np.inf)]
    return ((0, count_leaves(root)), *steps)


def choose_alpha(parts, prices, loss):
    def rank(price):
        wrong = [
            np.count_nonzero(np.round(prune(*part[:3], price, loss).predict(part[3])) - part[4])
            for part in parts
        ]
        return -sum(wrong), price

    return max(map(rank, prices))[1]
