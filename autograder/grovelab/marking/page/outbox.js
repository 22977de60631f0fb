// Marks on their way to the gradebook. The next answer shows before a save returns, so each mark
// stays in the browser's storage until it is saved, or refused and then dealt with by the marker.
//
// An entry is { key, question, answers, draft, refusal }. Its `answers` are the cards' own
// { id, digest, revision }, so a save brings them up to date for any later one.

class Outbox {
  constructor(server, course) {
    this.server = server;
    this.prefix = `grovelab-unsaved ${course} `;
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    this.entries = keys.sort().map((key) => JSON.parse(localStorage.getItem(key)));
  }

  get pending() {
    return this.entries.filter((entry) => !entry.refusal);
  }

  get refused() {
    return this.entries.filter((entry) => entry.refusal);
  }

  /** The answers that must not be dealt to anyone, since a mark is waiting for them. */
  held(question) {
    return this.entries.filter((e) => e.question === question).flatMap((e) => e.answers);
  }

  add(question, answers, draft, refusal = "") {
    const key = `${this.prefix}${Date.now()} ${randomId()}`;
    this.entries.push({ key, question, answers, draft, refusal });
    this.#store();
  }

  remove(entry) {
    this.entries = this.entries.filter((other) => other !== entry);
    localStorage.removeItem(entry.key);
  }

  /** Call it in a turn of the server's. If it fails, what is not saved yet stays pending. */
  async send() {
    for (const entry of this.pending) {
      const { question, answers, draft } = entry;
      const { refused, revisions } = await this.server.post("save", {
        question,
        answers,
        ...draft,
      });
      this.remove(entry);
      for (const answer of answers) {
        answer.revision = revisions[answer.id] ?? answer.revision;
        if (refused[answer.id]) this.add(question, [answer], draft, refused[answer.id]);
      }
      this.#store();
    }
  }

  #store() {
    for (const entry of this.entries) localStorage.setItem(entry.key, JSON.stringify(entry));
  }
}
