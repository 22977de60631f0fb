// Requests to the Jupyter server, one at a time, so that each sees what the last one saved.

const PATIENCE_MS = 60_000;
// The browser keeps unsaved marks by address, so a server on another port would never get them.
const HOW_TO_RESTART =
  SETTINGS.isSharedLogin && location.port
    ? ` If it has stopped, run \`grovelab mark ${SETTINGS.assignment} -- --port ${location.port}\`.`
    : "";

class Server {
  page = randomId();
  name = SETTINGS.isSharedLogin ? (localStorage.getItem("grovelab-marker") ?? "") : "";
  #last = Promise.resolve();

  /** Runs `job` when those before it have ended, so that it reads the page's state only then. */
  inTurn(job) {
    const done = this.#last.then(job);
    this.#last = done.catch(() => {});
    return done;
  }

  ask(action, body = {}) {
    return this.inTurn(() => this.post(action, body));
  }

  /** Fails with an error whose message is for the marker. */
  async post(action, body = {}) {
    const query = new URLSearchParams({ page: this.page, name: this.name });
    let response, text;
    try {
      response = await fetch(`${location.pathname}/${action}?${query}`, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-XSRFToken": SETTINGS.xsrf },
        body: JSON.stringify(body),
        keepalive: action === "leave",
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      text = await response.text();
    } catch {
      throw new Error(`The server cannot be reached.${HOW_TO_RESTART}`);
    }
    const isJson = response.headers.get("Content-Type")?.includes("json");
    if (response.status === 403) throw new Error("You are signed out. Reload this page.");
    if (!isJson) throw new Error(`The server cannot be reached (${response.status}).`);
    if (!response.ok) throw new Error(JSON.parse(text).message);
    return JSON.parse(text);
  }

  rename(name) {
    this.name = name.trim();
    localStorage.setItem("grovelab-marker", this.name);
  }
}
