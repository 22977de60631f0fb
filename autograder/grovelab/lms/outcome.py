"""What an import or export tells the instructor."""

from dataclasses import dataclass, field


@dataclass
class Outcome:
    headline: str = ""
    sections: dict[str, list[str]] = field(default_factory=dict)
    complete: bool = True

    def add(self, heading: str, *lines: str) -> None:
        self.sections.setdefault(heading, []).extend(lines)

    def __str__(self) -> str:
        """Headings in capitals need action. They come last, where no long list hides them."""
        ordered = sorted(self.sections.items(), key=lambda section: section[0][:2].isupper())
        sections = (
            "\n  ".join([f"{heading} ({len(lines)}):", *lines])
            for heading, lines in ordered
            if lines
        )
        return "\n\n".join([self.headline, *sections])
