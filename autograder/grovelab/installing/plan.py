"""Works out what an upgrade does to each file that people edit. It writes nothing."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from grovelab.course.edition import Files, normalised
from grovelab.course.layout import Course
from grovelab.installing.base import PYTEST_INI, assignments_in
from grovelab.installing.merging import merge

CONFLICT_SUFFIX = ".conflict"
_SHARE_OF_LINES_THAT_A_RENAME_KEEPS = 0.6


@dataclass
class Plan:
    course: Course
    base: Files
    new: Files
    copies: Path
    """The folder for what this upgrade sets aside."""
    changes: dict[str, bytes | None] = field(default_factory=dict)
    """Each file's next content. None removes it."""
    seen: dict[str, bytes | None] = field(default_factory=dict)
    """Each file as it was when the plan was made."""
    remarks: list[str] = field(default_factory=list)

    def name(self, path: Path) -> str:
        return path.relative_to(self.course.root).as_posix()

    def yours(self, name: str) -> bytes | None:
        if name not in self.seen:
            path = self.course.root / name
            self.seen[name] = path.read_bytes() if path.exists() else None
        content = self.seen[name]
        return content and normalised(content)

    def is_edited(self, name: str) -> bool:
        return self.yours(name) not in (None, self.base.get(name))

    def change(self, name: str, content: bytes | None) -> None:
        if self.yours(name) != content:
            self.changes[name] = content

    def replace(self, name: str, content: bytes | None) -> None:
        """Like `change`, but first sets aside what Grovelab could not give back."""
        if self.is_edited(name) and self.yours(name) != content:
            self.set_aside(name + ".yours", self.seen[name])
        self.change(name, content)

    def set_aside(self, name: str, content: bytes | None) -> None:
        self.change(self.name(self.copies / name), content)


def plan_edited_files(plan: Plan, released: list[str]) -> None:
    """Plans for all but the generated files of the assignments that stay."""
    names = (plan.base.keys() | plan.new.keys()) - _generated(plan) - _withdrawn(plan, released)
    renamed = _renamed(plan, names)
    for name in sorted(names - set(renamed.values())):
        _plan_file(plan, name, renamed.get(name, name))


def _plan_file(plan: Plan, name: str, new_name: str) -> None:
    before, yours, new = plan.base.get(name), plan.yours(name), plan.new.get(new_name)
    if name == new_name and yours in (before, new):
        plan.change(name, new)
    elif yours is None:
        if new != before and name != PYTEST_INI:  # which init gives only to a new course
            plan.remarks.append(f"Left out {new_name}, which has changed: you deleted it.")
    elif new is None:
        plan.remarks.append(f"Kept your {name}, which is no longer part of Grovelab.")
    elif new == before and name == new_name:
        plan.remarks.append(f"Kept your {name}: this edition does not change it.")
    elif name == PYTEST_INI:  # it may be an existing course's own, and nothing depends on it
        plan.remarks.append(f"Kept your {name}.")
    else:
        merged = merge(name, before or b"", yours, new)
        if name != new_name:
            plan.replace(name, None)
            plan.remarks.append(f"Moved your {name} to {new_name}.")
        plan.replace(new_name, merged.content if merged.is_clean else yours)
        if merged.is_clean:
            plan.remarks.append(f"Merged your edits with the new {new_name}.")
        else:
            plan.set_aside(new_name + CONFLICT_SUFFIX, merged.content)
            plan.remarks.append(f"Kept your {new_name}, WITHOUT the new changes, which clash.")


def _generated(plan: Plan) -> set[str]:
    return {
        plan.name(path)
        for assignment in assignments_in(plan.new)
        for path in plan.course.generated(assignment)
    }


def _withdrawn(plan: Plan, released: list[str]) -> set[str]:
    """The files of assignments that the new edition lacks, but that this course has put to use."""
    kept: set[str] = set()
    for assignment in sorted(set(assignments_in(plan.base)) - set(assignments_in(plan.new))):
        names = {n for n in plan.base if assignment in (Path(n).stem, *Path(n).parts)}
        if assignment in released or any(map(plan.is_edited, names)):
            kept |= names
            plan.remarks.append(f"Kept {assignment} as your own: Grovelab no longer ships it.")
    return kept


def _renamed(plan: Plan, names: set[str]) -> dict[str, str]:
    """The new name of each file that the instructor edited or deleted, and that has moved."""
    gone = sorted(n for n in names - plan.new.keys() if plan.base[n] not in (b"", plan.yours(n)))
    added = sorted(n for n in names - plan.base.keys() if plan.yours(n) is None)
    renamed = {}
    for name in gone:
        likeness = {other: _likeness(plan.base[name], plan.new[other]) for other in added}
        best = max(likeness, key=likeness.__getitem__, default=None)
        if best and likeness[best] >= _SHARE_OF_LINES_THAT_A_RENAME_KEEPS:
            renamed[name] = best
            added.remove(best)
    return renamed


def _likeness(one: bytes, other: bytes) -> float:
    return SequenceMatcher(None, one.split(b"\n"), other.split(b"\n")).ratio()
