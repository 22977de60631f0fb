"""`grovelab mark --export` and `--import`, on a class with every written answer still to mark."""

import csv
from pathlib import Path

from benchmarks.measuring import timed


def round_trip(root: Path, assignment: str, size: int) -> tuple[str, ...]:
    """The sheet's rows and size, then what each command cost."""
    timed(root, "grovelab", "grade", assignment)
    sheet, mark = root / "sheet.csv", (root, "grovelab", "mark", assignment)
    costs = [timed(*mark, "--export", sheet, watch_memory=True)]
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"score": "3", "comment": "Say why."} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    costs.append(timed(*mark, "--import", sheet, watch_memory=True))
    timed(*mark, "--export", "left.csv")
    if (root / "left.csv").exists():
        raise SystemExit("Answers are still waiting after the import.")
    return (
        f"{size:,}",
        f"{len(rows):,} rows, {sheet.stat().st_size / 2**20:.1f} MB",
        *(f"{cost.cpu:.1f} s of CPU, {cost.peak_mb:.0f} MB" for cost in costs),
    )
