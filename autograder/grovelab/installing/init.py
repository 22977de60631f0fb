"""`grovelab init`: lay out a course, or add these assignments to an existing nbgrader course."""

import shutil
from pathlib import Path

from traitlets.config.loader import PyFileConfigLoader

from grovelab.course.layout import Course
from grovelab.errors import GrovelabError

NEW_CONFIG = """\
from pathlib import Path

c = get_config()  # noqa: F821

root = Path(__file__).resolve().parent
c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = {course_id!r}

# Students fetch and submit through this folder. On a shared server, name the server's exchange.
c.Exchange.root = str(root / "exchange")
(root / "exchange").mkdir(exist_ok=True)
"""
PLUG_IN = """
# Grovelab grades its own assignments. Keep these lines last.
from grovelab.classroom.config import configure  # noqa: E402

configure(get_config())  # noqa: F821
"""
PYTEST_CONFIG = """\
# Keeps a bare `pytest` out of submitted/, where it would run students' files unconfined.
[pytest]
testpaths = autograder
addopts = -p no:cacheprovider -rN
"""
_ANSWERS = ("solutions", "source", "autograder")


def init(root: Path, course_id: str) -> list[str]:
    """Adds what is missing and overwrites nothing. Returns remarks for the instructor."""
    course, config = Course(root.resolve()), root / "nbgrader_config.py"
    if root.exists() and not root.is_dir():
        raise GrovelabError(f"{root} is a file.")
    is_new = not (root.exists() and any(root.iterdir()))
    bundled = Course.bundled()
    files = {root / path.relative_to(bundled.root): path for path in bundled.files()}
    kept = [new for new in files if new.exists() and new.read_bytes() != files[new].read_bytes()]
    if not course.graders.is_dir():
        masters = [course.master(name).parent for name in bundled.assignments]
        if clashes := kept + [folder for folder in masters if folder.exists()]:
            raise GrovelabError(
                f"Nothing was written: {clashes[0]} is in the way. Rename it first."
            )
    if config.exists():
        _require_usual_layout(config, course)
    for name in _ANSWERS:
        # Private, whatever the modes of an existing course around them.
        (root / name).mkdir(0o700, parents=True, exist_ok=True)
    for new, original in files.items():
        if not new.exists():
            new.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, new)
    course.seed(create=True)
    if is_new:
        root.chmod(0o700)  # nbgrader leaves submissions and the gradebook readable by all
        (root / "pytest.ini").write_text(PYTEST_CONFIG, "utf-8")
    remarks = [f"Kept your {path}, which differs from Grovelab's." for path in kept]
    if not config.exists():
        config.write_text(NEW_CONFIG.format(course_id=course_id) + PLUG_IN, "utf-8")
    elif b"grovelab.classroom.config" not in config.read_bytes():
        with config.open("a", encoding="utf-8") as file:
            file.write("\n" + PLUG_IN)
        remarks.append(f"Added Grovelab's lines to the end of {config}.")
    return remarks


def _require_usual_layout(config: Path, course: Course) -> None:
    try:
        folders = PyFileConfigLoader(str(config.resolve())).load_config().CourseDirectory
    except Exception as error:
        raise GrovelabError(f"Nothing was written: {config} cannot be read ({error!r}).") from None
    structure = folders.get("directory_structure", "{nbgrader_step}/{student_id}/{assignment_id}")
    step = folders.get("source_directory", "source")
    masters = structure.format(nbgrader_step=step, student_id=".", assignment_id="name")
    if (course.root / folders.get("root", ".") / masters).resolve() != course.master("name").parent:
        raise GrovelabError(
            f"Nothing was written: {config} keeps its master notebooks somewhere other than "
            f"{course.root / 'source'}, where Grovelab's must be."
        )
