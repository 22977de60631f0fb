from pathlib import Path

c = get_config()  # noqa: F821

root = Path(__file__).resolve().parent
c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = "grovelab"

# Students fetch and submit through this folder. On a shared server, name the server's exchange.
c.Exchange.root = str(root / "exchange")
(root / "exchange").mkdir(exist_ok=True)

# Grovelab grades its own assignments. Keep these lines last.
from grovelab.classroom.config import configure  # noqa: E402

configure(get_config())  # noqa: F821
