"""`grovelab import`: from a bulk download into nbgrader's `submitted/`."""

from grovelab.classroom.reckoning import read_marks
from grovelab.classroom.room import Classroom
from grovelab.classroom.shelf import Shelf
from grovelab.errors import Unreadable
from grovelab.lms.download import Download
from grovelab.lms.enrolling import NOT_IMPORTED, enrol, identify
from grovelab.lms.filing import Placer
from grovelab.lms.gradefile import GradeFile
from grovelab.lms.outcome import Outcome
from grovelab.lms.register import Register
from grovelab.lms.times import submission_times
from grovelab.text import one_line


def import_download(
    room: Classroom,
    assignment: str,
    download: Download,
    roster: GradeFile | None = None,
    timezone: str | None = None,
) -> Outcome:
    summary = Outcome()
    summary.add("Nobody's files, left out", *download.strays)
    people = identify(download, roster, summary)
    times = submission_times(roster, timezone) if timezone else {}
    with room.gradebook() as gradebook, room.lock(assignment):
        shelf = Shelf(room, assignment)
        register = Register(room, assignment, download.lms)
        enrol(gradebook, read_marks(room, gradebook, assignment), register, people, roster, summary)
        placer = Placer(room, assignment, register, shelf)
        for key, person in people.items():
            upload = download.uploads[key]
            if not upload.shares_id:
                register.entries[key].attachments = upload.attachments
            try:
                files = download.files(upload)
                placer.stage(register.entries[key], files, times.get(key), upload.late)
            except Unreadable as cause:
                summary.add_problem(NOT_IMPORTED, f"{person}: {one_line(str(cause), 400)}")
            if upload.late:
                summary.add("Late in Canvas, with no penalty here", str(person))
        kept = placer.finish(gradebook)
    summary.add("Replaced; the earlier work is kept", *(one_line(str(path)) for path in kept))
    summary.headline = (
        f"{assignment} from {download.lms}: {len(placer.staged) - len(kept)} new, "
        f"{len(kept)} replaced, {placer.unchanged} unchanged."
    )
    if not timezone:
        summary.headline += " The zip gives no times, so no late penalty comes of it."
    summary.headline += f"\nNext: grovelab grade {assignment}"
    return summary
