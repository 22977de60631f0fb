"""The marking page beside the formgrader, in one browser and on one class."""

import random
import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from nbgrader.api import Grade, Gradebook, SubmittedNotebook
from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import timed
from benchmarks.servers import serving
from grovelab.course.rubrics import read_questions
from tools import samples

_ANSWERS = 30
_READING_MS = 500
_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]

# The browser's own clock times both, from the event to the first frame drawn once `isReady()`.
# The start is kept in the session's storage, since the formgrader loads a new page.
_STOPWATCH = """
function stopWhen(isReady) {
  window.stopwatch = new Promise((resolve, reject) => {
    const frame = () => (isReady() ? setTimeout(stop) : requestAnimationFrame(frame));
    const stop = () => resolve(performance.timeOrigin + performance.now() - sessionStorage.started);
    requestAnimationFrame(frame);
    setTimeout(reject, 120_000, "No answer was shown.");
  });
}
function start(event) {
  sessionStorage.started = performance.timeOrigin + event.timeStamp;
}
if (location.pathname.startsWith("/formgrader")) {
  addEventListener("click", start, true);
  stopWhen(() => window.formgrader?.grades?.loaded && formgrader.comments?.loaded);
} else {
  const label = () => document.getElementById("label")?.textContent ?? "";
  const stopAtAnother = (than) => stopWhen(() => label() !== than && label().startsWith("Answer"));
  addEventListener("keydown", (event) => {
    if (event.key === "Enter") start(event), stopAtAnother(label());
  }, true);
  sessionStorage.started = performance.timeOrigin;
  stopAtAnother("");
}
"""


def answer_writer(name: str, seed: int) -> Callable[[int], str]:
    """Each student's is some sentences of the model answers, formulas included, and their own."""
    models = " ".join(question.model_answer for question in read_questions(samples.COURSE, name))
    sentences, rng = " ".join(models.split()).split(". "), random.Random(seed)
    return lambda number: ". ".join([*rng.sample(sentences, 6), f"So says student {number}."])


def next_answer(root: Path, name: str) -> Iterator[tuple[str, ...]]:
    """`root` has collected work."""
    timed(root, "grovelab", "grade", name)
    with _browser() as page:
        theirs = _in_the_formgrader(page, root, name)
        ours = {pause: _on_our_page(page, root, name, pause) for pause in (_READING_MS, 0)}
    with closing(_gradebook(root)) as gradebook:
        saved = gradebook.db.query(Grade).filter(Grade.manual_score > 0).count()
    if saved != len(ours) * _ANSWERS:
        raise SystemExit(f"{saved} marks were saved, of {len(ours) * _ANSWERS}.")
    for label, waits in {
        "The formgrader": theirs,
        "`grovelab mark`": ours[_READING_MS],
        "`grovelab mark`, with no time to read": ours[0],
    }.items():
        median = statistics.median(waits)
        ratio = "" if waits is theirs else f"**{statistics.median(theirs) / median:.0f}x**"
        yield label, f"{median:.0f} ms", f"{max(waits):.0f} ms", ratio


def opening(root: Path, name: str, size: int) -> tuple[str, ...]:
    timed(root, "grovelab", "grade", name)
    with _browser() as page:
        start = time.perf_counter()
        with serving(root, "grovelab", "mark", name, "--") as server:
            listening = time.perf_counter() - start
            opened = []
            for _ in range(2):
                page.goto(server.link(f"grovelab/mark/{name}"))
                opened.append(_waited(page) / 1000)
        waits = _on_our_page(page, root, name, _READING_MS)
    seconds = (f"{figure:.1f} s" for figure in (listening, *opened))
    return f"{size:,} students", *seconds, f"{statistics.median(waits):.0f} ms"


def _on_our_page(page: Page, root: Path, name: str, reading_ms: int) -> list[float]:
    waits = []
    with serving(root, "grovelab", "mark", name, "--") as server:
        page.goto(server.link(f"grovelab/mark/{name}"))
        _waited(page)
        for _ in range(_ANSWERS):
            page.wait_for_timeout(reading_ms)
            page.keyboard.press("1")
            page.keyboard.press("Enter")
            waits.append(_waited(page))
        page.get_by_text("All saved").wait_for()
        page.goto("about:blank")
    return waits


def _in_the_formgrader(page: Page, root: Path, name: str) -> list[float]:
    """It saves nothing here, and its request for MathJax fails at once. Both favour it."""
    with closing(_gradebook(root)) as gradebook:
        first = min(notebook.id for notebook in gradebook.db.query(SubmittedNotebook))
    waits = []
    with serving(root, "jupyter-server") as server:
        page.goto(server.link("api/status"))  # which signs in
        page.goto(f"{server.url}formgrader/submissions/{first}/")
        for _ in range(_ANSWERS):
            page.wait_for_timeout(_READING_MS)
            with page.expect_navigation():
                page.locator("a[href$='/next']").click()
            waits.append(_waited(page))
    return waits


def _waited(page: Page) -> float:
    return float(page.evaluate("stopwatch"))


def _gradebook(root: Path) -> Gradebook:
    return Gradebook(f"sqlite:///{root / 'gradebook.db'}", "grovelab")


@contextmanager
def _browser() -> Iterator[Page]:
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path, args=_NO_NETWORK) as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.set_default_timeout(120_000)
            page.add_init_script(_STOPWATCH)
            yield page
