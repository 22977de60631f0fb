"""What an import or export tells the instructor."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    headline: str = ""
    remarks: dict[str, list[str]] = field(default_factory=dict)
    problems: dict[str, list[str]] = field(default_factory=dict)
    """What needs action. Like the remarks, these are lines under a heading."""

    @property
    def complete(self) -> bool:
        return not any(self.problems.values())

    def add(self, heading: str, *lines: str) -> None:
        self.remarks.setdefault(heading, []).extend(lines)

    def add_problem(self, heading: str, *lines: str) -> None:
        self.problems.setdefault(heading, []).extend(lines)

    def __str__(self) -> str:
        """Problems come last, where a long list cannot scroll them out of sight."""
        sections = (
            "\n  ".join([f"{heading} ({len(lines)}):", *lines])
            for heading, lines in [*self.remarks.items(), *self.problems.items()]
            if lines
        )
        return "\n\n".join([self.headline, *sections])
