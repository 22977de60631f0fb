// Marks on their way to the gradebook. The next answer shows before a save returns, so each mark
// stays in the browser's storage until it is saved, or refused and then dealt with by the marker.
//
// An entry is { key, question, answers, draft, refusal }. Its `answers` are the cards' own
// { id, digest, revision }, which a save brings up to date. A refused entry has only one.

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

  refusedFor(question, answers) {
    const isFor = (entry) => answers.some(({ id }) => id === entry.answers[0].id);
    return this.refused.filter((entry) => entry.question === question && isFor(entry));
  }

  add(question, answers, draft, refusal = "") {
    const key = `${this.prefix}${Date.now()} ${randomId()}`;
    const entry = { key, question, answers, draft, refusal };
    this.entries.push(entry);
    this.#store(entry);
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
      // Also in later entries, or a marker's second thought would conflict with their first.
      for (const seen of this.held(question)) seen.revision = revisions[seen.id] ?? seen.revision;
      for (const seen of answers) {
        if (refused[seen.id]) this.add(question, [seen], draft, refused[seen.id]);
      }
      this.remove(entry);
      this.pending.forEach(this.#store);
    }
  }

  #store(entry) {
    localStorage.setItem(entry.key, JSON.stringify(entry));
  }
}
