// When to call the server unprompted. A page that nobody is using stops, and so lets its answers
// go to other markers.

const BEAT_MS = 5000;
const RENEW_MS = 30_000; // well within a lease
const IDLE_MS = 10 * 60_000;

/** Calls `sync` at every beat while the page `isWaiting` or `isUnsaved`, and otherwise seldom. */
function keepInTouch({ sync, isWaiting, isUnsaved }) {
  let activeAt = Date.now();
  let calledAt = Date.now();
  const isIdle = () => Date.now() - activeAt > IDLE_MS;

  for (const kind of ["keydown", "pointermove", "wheel"]) {
    addEventListener(kind, () => {
      if (isIdle()) sync();
      activeAt = Date.now();
    });
  }

  setInterval(() => {
    const isDue = isWaiting() || Date.now() - calledAt >= RENEW_MS;
    if (isUnsaved() || (isDue && !isIdle())) {
      calledAt = Date.now();
      sync();
    }
  }, BEAT_MS);
}
