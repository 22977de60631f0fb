"""The same pool on a Dask cluster. Its workers need Grovelab, but not the course's files."""

import contextlib
import logging
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import msgspec
from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError

from grovelab.errors import GrovelabError
from grovelab.grading.jobs import Job, Setup
from grovelab.running.fingerprint import engine_fingerprint
from grovelab.running.pool import Judges, Pool
from grovelab.running.protocol import Graded

# Long enough for Dask to restart a worker, or for a busy scheduler to answer.
_PATIENCE_SECONDS = 10
_NO_SCHEDULER = "The Dask scheduler has stopped answering"


class _CourseCopy(WorkerPlugin):
    """Gives each Dask worker the graders, and judges of its own, for the length of one run."""

    def __init__(self, setup: Setup) -> None:
        course = setup.course
        self.name = f"grovelab-{uuid.uuid4().hex}"
        self._setup = setup
        self._fingerprint = engine_fingerprint()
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
        self.is_same_engine = engine_fingerprint() == self._fingerprint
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


class _Cluster:
    """Runs jobs on a cluster, and gives up on them if it dies. Dask itself would wait for ever."""

    def __init__(self, client: Client, plugin_name: str) -> None:
        self._client, self._plugin_name = client, plugin_name
        self._executor = client.get_executor(pure=False)
        self._given_up: Future[Any] = Future()
        """Once it is done, its result says why."""
        self._closing = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def grade(self, job: Job) -> Graded:
        try:
            future: Future[Graded] = self._executor.submit(_grade_on_worker, self._plugin_name, job)
            wait([future, self._given_up], return_when=FIRST_COMPLETED)
            if future.done():
                return future.result()
            cause = self._given_up.result()
        except KilledWorker:
            cause = "Dask's workers keep dying"
        except CancelledError, ClosedClientError, CommClosedError:
            cause = _NO_SCHEDULER
        raise GrovelabError(
            f"{cause}. The marks so far are kept: run the command again to grade the rest."
        )

    def close(self) -> None:
        self._closing.set()
        if self._client.status == "running" and self._given_up.result() != _NO_SCHEDULER:
            with contextlib.suppress(OSError):
                self._client.unregister_worker_plugin(self._plugin_name)

    def _watch(self) -> None:
        cause = "Grading was stopped"
        last_had_workers = time.monotonic()
        try:
            while not self._closing.wait(1):
                if self._client.nthreads(callback_timeout=_PATIENCE_SECONDS):
                    last_had_workers = time.monotonic()
                elif time.monotonic() - last_had_workers > _PATIENCE_SECONDS:
                    cause = "The Dask cluster has lost all its workers"
                    break
        except Exception:  # which one depends on how far the client has got in closing itself
            cause = _NO_SCHEDULER
        self._given_up.set_result(cause)


@contextlib.contextmanager
def cluster_pool(setup: Setup, scheduler: str) -> Iterator[Pool]:
    # Dask would log a traceback for each broken connection.
    for name in ("distributed", "distributed.client", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(scheduler, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GrovelabError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with contextlib.ExitStack() as stack:
        stack.callback(_disconnect, client)
        plugin = _CourseCopy(setup)
        try:
            client.wait_for_workers(1, timeout=60)
            size = sum(client.nthreads().values())
            client.register_plugin(plugin)
        except TimeoutError:
            raise GrovelabError(f"The Dask scheduler at {scheduler} has no workers.") from None
        except OSError as error:
            raise GrovelabError(f"The Dask cluster at {scheduler} failed: {error}") from None
        # Each of these threads only waits for one job. Two to a core keep the cluster fed.
        waiters = stack.enter_context(ThreadPoolExecutor(2 * size))
        cluster = stack.enter_context(contextlib.closing(_Cluster(client, plugin.name)))
        yield Pool(waiters, cluster.grade, size)


def _disconnect(client: Client) -> None:
    with contextlib.suppress(OSError):
        client.close(timeout=2)
