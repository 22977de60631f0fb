"""The lectures' printed tables, and the random states that their data was drawn from."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

# Six printed decimals, give or take one in the last.
PRINTED_PRECISION = 1.5e-6


@cache
def _record() -> dict[str, Any]:
    record: dict[str, Any] = json.loads((Path(__file__).parent / "data/lectures.json").read_bytes())
    return record


def table_names() -> list[str]:
    return list(_record()["tables"])


def table(name: str) -> dict[str, Any]:
    """A printed table: its `lecture`, `columns` and `rows`.

    `tie_cells` lists the cells, if any, where rounding decided a tie in the lecture's program.
    """
    found: dict[str, Any] = _record()["tables"][name]
    return found


def generator(name: str, row: int = 0) -> np.random.Generator:
    """The lecture's generator as it stood before a data set, or a table's `row`, was drawn."""
    rng = np.random.default_rng()
    rng.bit_generator.state = _record()["states"][name][row]
    return rng
