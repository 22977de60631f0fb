"""A course on disk: where its parts are, its secret seed, and each assignment's outline."""

import json
import os
import re
import secrets
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from grovelab.course.cells import task_points
from grovelab.course.edition import Edition, Files, digest, read_files
from grovelab.errors import GrovelabError

ENGINE = Path(__file__).resolve().parents[1]
WHEEL_EDITION = ENGINE / "edition.json"  # written by hatch_build.py


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def editable(cls) -> Course | None:
        """The checkout that this code runs from. None if it was installed from a wheel."""
        return None if WHEEL_EDITION.exists() else cls(ENGINE.parents[1])

    @classmethod
    def around(cls, folder: Path, outside: Iterable[Path] = ()) -> Course | None:
        """The course that holds `folder`, passing over any inside the `outside` folders."""
        folder, untrusted = folder.resolve(), [path.resolve() for path in outside]
        for root in (folder, *folder.parents):
            if cls(root).graders.is_dir() and not any(map(root.is_relative_to, untrusted)):
                return cls(root)
        return None

    @property
    def graders(self) -> Path:
        return self.root / "autograder" / "graders"

    @property
    def kit(self) -> Path:
        return self.root / "assignments" / "grovekit"

    @property
    def stamp(self) -> Path:
        """Names the edition that the course was made from, or last upgraded to."""
        return self.root / "autograder" / "upgrades" / "edition.json"

    @property
    def is_checkout(self) -> bool:
        """Whether this is Grovelab's own source, which is a course too."""
        return (self.root / "autograder" / "grovelab" / "cli.py").is_file()

    @property
    def import_paths(self) -> list[str]:
        """Where `grovekit`, `graders` and `solutions` are imported from."""
        return [str(path) for path in (self.kit.parent, self.graders.parent, self.root)]

    @property
    def assignments(self) -> list[str]:
        lessons = sorted((self.root / "source").glob("*.md"))
        return [lesson.stem for lesson in lessons if self.solution(lesson.stem).is_file()]

    def require(self, assignment: str) -> str:
        """The assignment's name, which may be given as a shell completes it or as `hw1`."""
        name = Path(assignment).name
        found = [known for known in self.assignments if name in (known, known.split("_")[0])]
        if len(found) != 1:
            known = ", ".join(self.assignments)
            raise GrovelabError(f"There is no assignment {assignment!r}. There are: {known}.")
        return found[0]

    def require_current(self) -> None:
        """Refuses a course that is too old or too new for the installed Grovelab."""
        if not self.is_checkout:
            installed_edition().require_same(Edition.read(self.stamp), self.root)
            return
        # A checkout has no stamp, and its lessons may be edited. Its engine shows what it needs.
        engine = self.root / "autograder" / "grovelab"
        if engine.resolve() != ENGINE and _code_digest(engine) != _code_digest(ENGINE):
            raise GrovelabError(
                f"The checkout {self.root} and the installed Grovelab differ. "
                "Run `pip install .` in the checkout."
            )

    def solution(self, assignment: str) -> Path:
        return self.root / "solutions" / f"{assignment}.py"

    def lesson(self, assignment: str) -> Path:
        return self.root / "source" / f"{assignment}.md"

    def master(self, assignment: str) -> Path:
        return self.root / "source" / assignment / f"{assignment}.ipynb"

    def stub(self, assignment: str, suffix: str) -> Path:
        return self.root / "assignments" / f"{assignment}{suffix}"

    def points(self, assignment: str) -> dict[str, float]:
        return task_points(json.loads(read_generated(self.master(assignment))))

    def seed(self, create: bool = False) -> int:
        """The course's secret seed. One that has none yet uses 0, unless told to `create` it."""
        path = self.root / "autograder" / "seed.txt"
        remedy = (
            "Restore it from a backup. Failing that, write a new secret number of up to 18 digits "
            "in it: everyone is then graded again on other data, and marks may move."
        )
        if not path.exists():
            if any(map(self.is_graded, self.assignments)):
                raise GrovelabError(f"{path} is missing, but work was graded with it. {remedy}")
            if not create:
                return 0
            with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o640)) as file:
                file.write(f"{secrets.randbits(63)}\n")
        text = path.read_text("utf-8-sig", errors="replace").strip()
        if not (re.fullmatch("[0-9]{1,100}", text) and int(text) < 2**63):
            raise GrovelabError(f"{path} must hold one whole number from 0 to 2**63 - 1. {remedy}")
        return int(text)

    def is_graded(self, assignment: str) -> bool:
        """Either trace will do, since either folder may have been deleted."""
        traces = ("grovelab-results/{}/*.json", "autograded/*/{}")
        return any(any(self.root.glob(trace.format(assignment))) for trace in traces)

    def generated(self, assignment: str) -> list[Path]:
        """What `grovelab build` makes from the lesson and the solution."""
        stubs = [self.stub(assignment, suffix) for suffix in (".ipynb", ".py")]
        return [self.master(assignment), *stubs]

    def files(self) -> Files:
        """All that a new course starts from."""
        paths = [self.graders.with_name("conftest.py"), self.graders.with_name("pytest.ini")]
        for name in self.assignments:
            paths += [self.solution(name), self.lesson(name), *self.generated(name)]
        return read_files(self.root, paths + _files_under(self.graders) + _files_under(self.kit))

    def grading_files(self, assignment: str) -> list[Path]:
        """Every file of the course that the assignment's marks depend on."""
        others = [self.graders / name for name in self.assignments if name != assignment]
        unused = [*others, self.graders / assignment / "right", self.kit / "experiments"]
        paths = [self.solution(assignment), *_files_under(self.graders), *_files_under(self.kit)]
        return [path for path in paths if not any(map(path.is_relative_to, unused))]


def read_source(path: Path) -> str:
    """A lesson or a solution, however its editor saved UTF-8."""
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise GrovelabError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def read_generated(notebook: Path, command: str = "grovelab build") -> bytes:
    """A whole notebook, which `command` made and can make again."""
    if not notebook.is_file():
        raise GrovelabError(f"{notebook} is missing. Run `{command}`.")
    data = notebook.read_bytes()
    try:
        task_points(json.loads(data.decode()))
    except ValueError, LookupError, TypeError, AttributeError:
        remedy = f"Run `{command} --force`."
        raise GrovelabError(f"{notebook} is damaged or cut short. {remedy}") from None
    return data


def installed_edition() -> Edition:
    checkout = Course.editable()
    return checkout_edition(checkout) if checkout else Edition.read(WHEEL_EDITION)


def checkout_edition(checkout: Course) -> Edition:
    project = tomllib.loads((checkout.root / "pyproject.toml").read_text("utf-8"))["project"]
    return Edition(project["version"], digest(checkout.files()))


def _code_digest(engine: Path) -> str:
    return digest(read_files(engine, [p for p in _files_under(engine) if p.suffix == ".py"]))


def _files_under(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts
        )
    ]
