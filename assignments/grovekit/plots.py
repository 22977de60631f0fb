"""Pictures of trees and of what they predict. matplotlib is loaded when first used."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from grovekit.records import Array, Node

# Told apart with any common kind of colour blindness.
BLUE, ORANGE, GREEN, PURPLE, GREY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#666666"
_LABEL = {"ha": "center", "va": "center", "size": 8}
_CLEAR = {"facecolor": "white", "edgecolor": "none", "pad": 1}


def panels(columns: int = 1, rows: int = 1, width: float = 4.2, height: float = 3.4) -> Any:
    """The axes of a new figure: one, or a flat array of them. Sizes are inches per panel."""
    import matplotlib.pyplot as plt

    size = (width * columns, height * rows)
    _, axes = plt.subplots(rows, columns, figsize=size, layout="constrained", squeeze=False)
    for ax in axes.flat:
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_prop_cycle(color=[BLUE, ORANGE, GREEN, PURPLE, GREY])
    return axes.item() if axes.size == 1 else axes.ravel()


def legend_below(ax: Any) -> None:
    """For axes with no clear corner."""
    ax.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2, fontsize=9)


def nodes(tree: Node, depth: int = 0) -> Iterator[tuple[Node, int]]:
    """Every node with its depth, from left to right as drawn."""
    if not tree.is_leaf:
        yield from nodes(tree.left, depth + 1)
    yield tree, depth
    if not tree.is_leaf:
        yield from nodes(tree.right, depth + 1)


def draw_tree(
    tree: Node, features: Sequence[str] = (), ax: Any = None, missing: bool = False
) -> None:
    """Draw a small tree. A row that meets a node's condition goes left.

    With `missing`, each split also says which way NaN goes.
    """
    drawn = list(nodes(tree))
    # Leaves stand evenly apart, and each split midway between its children.
    across = {id(node): i / 2 for i, (node, _) in enumerate(drawn)}
    for node, _ in sorted(drawn, key=lambda entry: -entry[1]):
        if not node.is_leaf:
            across[id(node)] = (across[id(node.left)] + across[id(node.right)]) / 2
    place = {id(node): (across[id(node)], -depth) for node, depth in drawn}
    levels = 1 + max(depth for _, depth in drawn)
    ax = ax or panels(width=min(10, 2 + 0.45 * len(drawn)), height=0.6 + 0.8 * levels)
    for node, _ in drawn:
        x, y = place[id(node)]
        if node.is_leaf:
            label, colour = f"{node.value:.2f}", "#F6D5BD" if node.value > 0.5 else "#C5DFF0"
        else:
            name = features[node.feature] if features else f"x{node.feature}"
            question = "is present" if node.threshold == np.inf else f"≤ {node.threshold:.4g}"
            label, colour = (" " if len(name) < 4 else "\n").join([name, question]), "white"
            if missing:
                label += f"\nNaN goes {'left' if node.missing_left else 'right'}"
            for child, answer in ((node.left, "yes"), (node.right, "no")):
                child_x, child_y = place[id(child)]
                ax.plot([x, child_x], [y, child_y], color=GREY, linewidth=1, zorder=1)
                if node is tree:
                    ax.text((x + child_x) / 2, y - 0.5, answer, color=GREY, bbox=_CLEAR, **_LABEL)
        box = {"boxstyle": "round", "facecolor": colour, "edgecolor": GREY}
        ax.text(x, y, label, bbox=box, **_LABEL)
    ax.set(xlim=(-0.6, len(drawn) / 2 + 0.1), ylim=(0.6 - levels, 0.5))
    ax.axis("off")


def draw_regions(
    predict: Callable[[Array], Array],
    X: Array,
    y: Array,
    title: str = "",
    ax: Any = None,
    pixels: int = 240,
) -> None:
    """Shade the plane orange where `predict` is above 0.5, under the rows of two-feature `X`."""
    from matplotlib.colors import ListedColormap

    ax = ax or panels(width=3.6)
    low, high = X.min(axis=0), X.max(axis=0)
    grid = np.meshgrid(*np.linspace(low, high, pixels).T)
    ones = np.asarray(predict(np.column_stack([axis.ravel() for axis in grid]))) > 0.5
    ax.imshow(
        ones.reshape(pixels, pixels),
        extent=(low[0], high[0], low[1], high[1]),
        origin="lower",
        aspect="auto",
        cmap=ListedColormap(["#DCEBF5", "#F9E0CE"]),
        vmin=0,
        vmax=1,
    )
    ax.scatter(*X.T, c=np.where(y > 0.5, ORANGE, BLUE), s=5, linewidths=0)
    ax.set(title=title, xlabel="x0", ylabel="x1")
