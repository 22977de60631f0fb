"""The same pool on a Dask cluster. Its workers need Grovelab, but not the course's files."""

import contextlib
import functools
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from distributed import Client, WorkerPlugin, get_worker

from grovelab.course.layout import Course
from grovelab.errors import GrovelabError
from grovelab.running.jobs import Graded, Job, Setup
from grovelab.running.pool import Judges, Pool


class _CourseCopy(WorkerPlugin):
    """Gives each Dask worker the graders, and judges of its own, for the length of one run."""

    def __init__(self, setup: Setup) -> None:
        course = Course(Path(setup.root))
        self.name = f"grovelab-{uuid.uuid4().hex}"
        self._setup = setup
        self._fingerprint = course.fingerprint(setup.assignment)
        self._files = {
            path.relative_to(course.root).as_posix(): path.read_bytes()
            for path in course.grading_files(setup.assignment)
        }

    def setup(self, worker: Any) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="grovelab-", dir=worker.local_directory)
        root = Path(self._folder.name)
        for name, data in self._files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)
        self.is_same_engine = Course(root).fingerprint(self._setup.assignment) == self._fingerprint
        self.judges = Judges(msgspec.structs.replace(self._setup, root=str(root)))

    def teardown(self, worker: Any) -> None:
        self.judges.close()
        self._folder.cleanup()


def _grade_on_worker(plugin_name: str, job: Job) -> Graded:
    plugin = get_worker().plugins[plugin_name]
    assert isinstance(plugin, _CourseCopy)
    if not plugin.is_same_engine:
        raise GrovelabError("A Dask worker has another version of Grovelab than this machine.")
    return plugin.judges.grade(job)


@contextlib.contextmanager
def cluster_pool(setup: Setup, scheduler: str) -> Iterator[Pool]:
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GrovelabError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise GrovelabError(f"The Dask scheduler at {scheduler} has no workers.") from None
        plugin = _CourseCopy(setup)
        client.register_plugin(plugin)
        try:
            with client.get_executor(pure=False) as executor:
                grade = functools.partial(_grade_on_worker, plugin.name)
                yield Pool(executor, grade, sum(client.nthreads().values()))
        finally:
            client.unregister_worker_plugin(plugin.name)
