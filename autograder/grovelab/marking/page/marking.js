// The page's state, and what each action does to it.

const GONE = "That answer cannot be opened now. Its work may need grading again.";

class Marking {
  server = new Server();
  form = new Form(() => this.offers.draw());
  offers = new Offers(this.form);
  view = new View(this);
  listing = new Listing((ids) => this.#act("review", ids));
  queues = new Map();
  drafts = new Map(); // by question and answer, what was filled in and left unsaved
  names = null;
  whole = null;
  trouble = "";
  isFetching = false; // an answer to replace the one shown, for which no key is meant any more
  #shown = null; // the card that the form is for
  #isSyncDue = false;

  /** Those that change the mark, and so need an answer that can be marked. */
  marks = {
    tick: (index) => this.form.toggle(index),
    all: () => this.form.tickAll(),
    none: () => this.form.tickNone(),
    more: () => this.form.adjust(0.5),
    less: () => this.form.adjust(-0.5),
    points: () => {
      this.form.points.focus();
      this.form.points.select();
    },
    comment: () => this.form.comment.focus(),
    twins: () => (this.form.twins.checked = !this.form.twins.checked),
    same: () => this.#fillIn(this.queue.lastGiven),
    take: () => this.#fillIn(offerOn(this.queue.card)[1]),
  };

  /** Those that leave the answer without saving. */
  exits = {
    back: () => this.#move(() => this.queue.back()),
    skip: () => {
      this.queue.skip();
      return this.#next();
    },
    question: (name) => this.#turnTo(name),
    nextQuestion: () => this.#turnTo(this.#questionsFromHere()[0].name),
    previousQuestion: () => this.#turnTo(this.#questionsFromHere().at(-2)?.name),
    refresh: () => this.#refresh(),
    unsaved: () => this.#openRefused(),
    review: (ids) => {
      this.queue.review = ids;
      return this.#look(ids[0]);
    },
  };

  others = {
    save: () => this.#save(),
    stopReview: () => this.#move(() => (this.queue.review = [])),
    discard: () => this.#discard(),
    prompt: () => this.view.toggleReference("prompt"),
    model: () => this.view.toggleReference("model"),
    whole: () => this.#toggleWhole(),
    names: () => this.#toggleNames(),
    list: () => this.#list(),
    help: () => byId("help").showModal(),
    rename: () => {
      byId("name").value = this.server.name;
      byId("naming").showModal();
    },
  };

  start() {
    history.replaceState(null, "", location.pathname + location.hash); // drops the token
    listenToKeys((action, argument) => this.#act(action, argument), this.offers);
    addEventListener("pagehide", () => {
      // Jupyter answers a stale cookie by clearing it, which would sign out the page that follows.
      if (!this.trouble) this.server.post("leave").catch(() => {});
    });
    addEventListener("beforeunload", (event) => {
      if (this.outbox?.entries.length || this.form.isEdited) event.preventDefault();
    });
    byId("name").addEventListener("input", () => this.server.rename(byId("name").value));
    for (const dialog of document.querySelectorAll("dialog")) {
      dialog.addEventListener("close", () => {
        byId("answer").focus();
        this.view.draw();
      });
    }
    keepInTouch({
      sync: () => this.#sync(),
      isWaiting: () => this.trouble || !this.queue?.card,
      isUnsaved: () => this.outbox?.pending.length,
    });
    byId("answer").focus();
    this.#sync();
  }

  /** The refused marks, but for those that are on the screen. */
  get otherRefusals() {
    const card = this.queue?.card;
    const shown = card?.refused ? this.outbox.refusedFor(this.queue.name, answersOn(card)) : [];
    return this.outbox?.refused.filter((entry) => !shown.includes(entry)) ?? [];
  }

  /** Such an answer is not dealt again, so nothing would bring the marker back to the change. */
  get #isChangeUnsaved() {
    const card = this.queue.card;
    return card && !card.waits && !card.refused && this.form.isEdited;
  }

  async #act(action, argument) {
    if (!this.queue || this.isFetching) return;
    try {
      if (action in this.others) await this.others[action]();
      else if (action in this.exits) await this.#exit(action, argument);
      else if (!byId("form").disabled) this.marks[action](argument);
    } catch (error) {
      this.#complain(error);
    }
  }

  #exit(action, argument) {
    if (!this.#isChangeUnsaved) return this.exits[action](argument);
    this.form.object("You have changed this mark. Enter saves that, and D discards it.");
  }

  #complain(error) {
    this.trouble = error.message;
    this.view.drawAlerts();
  }

  // Keeping up with the server

  /** Sends what is unsaved, renews this page's hold on its answers, and fetches the next few. */
  #sync() {
    if (this.#isSyncDue) return;
    this.#isSyncDue = true;
    this.server
      .inTurn(async () => {
        this.#isSyncDue = false;
        if (!this.queue) await this.#open();
        await this.outbox.send();
        const queue = this.queue;
        const hand = queue.hand(this.outbox.held(queue.name));
        const reply = await this.server.post("deal", hand);
        if (queue === this.queue) {
          queue.receive(hand, reply);
          this.offers.all = reply.comments;
        }
        Object.assign(this, { progress: reply.progress, leftOut: reply.leftOut, trouble: "" });
        if (reply.edition !== this.edition) await this.#open();
        this.#show();
      })
      .catch((error) => this.#complain(error));
  }

  /** At the start, and again whenever the lesson has been built with another rubric. */
  async #open() {
    const { course, questions, ...standing } = await this.server.post("open");
    if (!questions.length) throw new Error("This assignment has no written questions.");
    Object.assign(this, { questions, ...standing });
    this.outbox ??= new Outbox(this.server, course);
    const name = this.queue?.name ?? decodeURIComponent(location.hash.slice(1));
    const waiting = questions.find((question) => this.progress[question.name].waiting);
    const before = this.question;
    this.#setQuestion(
      questions.find((question) => question.name === name) ?? waiting ?? questions[0],
    );
    this.#show();
    if (before && JSON.stringify(before) !== JSON.stringify(this.question))
      this.form.object("The rubric has just changed. Look at it again.");
  }

  // What is on the screen

  #setQuestion(question) {
    if (!this.queues.has(question.name)) this.queues.set(question.name, new Queue(question.name));
    Object.assign(this, { question, queue: this.queues.get(question.name) });
    this.form.showQuestion(question);
    history.replaceState(null, "", `#${question.name}`);
  }

  /** With the revision, so that a draft is never filled in over a mark that came after it. */
  #draftKey({ seen }) {
    return `${this.question.name} ${seen.id} ${seen.digest} ${seen.revision}`;
  }

  #keepDraft() {
    if (this.#shown && this.form.isEdited)
      this.drafts.set(this.#draftKey(this.#shown), this.form.mark);
  }

  #show() {
    const card = this.queue.card;
    if (card !== this.#shown) {
      const draft = card && this.drafts.get(this.#draftKey(card));
      const isSentBack = card?.waits && card.mark?.score != null;
      this.form.load(draft ?? (isSentBack ? null : card?.mark));
      this.form.isEdited = Boolean(draft);
      this.form.twins.checked = true;
      this.#shown = card;
      this.whole = null;
      if (!document.querySelector("dialog[open]")) byId("answer").focus();
    }
    this.view.draw();
    this.offers.draw();
  }

  #move(change) {
    this.#keepDraft();
    change();
    this.#show();
    this.#sync();
  }

  async #next() {
    const { review, position, trail } = this.queue;
    if (review.length && position >= trail.length - 1) await this.#look(review[0]);
    else this.#move(() => this.queue.forward());
  }

  /** An answer's card as it is now, or null if it is gone. */
  async #fetch(question, id) {
    this.isFetching = true;
    byId("answer").focus();
    this.view.draw();
    try {
      return await this.server.inTurn(async () => {
        await this.outbox.send();
        return this.server.post("look", { question, id });
      });
    } finally {
      this.isFetching = false;
      this.view.draw();
    }
  }

  async #look(id) {
    const queue = this.queue;
    const card = await this.#fetch(queue.name, id);
    const seen = [id, ...(card?.twins ?? []).map((twin) => twin.id)];
    queue.review = queue.review.filter((other) => !seen.includes(other));
    if (!card) throw new Error(GONE);
    this.#move(() => queue.jumpTo(card));
  }

  #questionsFromHere() {
    const after = this.questions.indexOf(this.question) + 1;
    return [...this.questions.slice(after), ...this.questions.slice(0, after)];
  }

  #turnTo(name) {
    const question = this.questions.find((other) => other.name === name);
    if (!question || question === this.question) return;
    this.#move(() => {
      this.queue.putDown();
      this.offers.all = [];
      this.#setQuestion(question);
    });
  }

  // Marks

  async #save() {
    const { form, queue } = this;
    const card = queue.card;
    if (!card) {
      const next = this.#questionsFromHere().find(({ name }) => this.progress[name].waiting);
      return queue.isDry && this.#turnTo(next?.name);
    }
    if (byId("form").disabled) return;
    if (card.waits || card.refused || form.isEdited) {
      if (form.objection) return form.object(form.objection);
      if (!form.twins.checked) queue.separate();
      this.outbox.add(queue.name, answersOn(card), form.draft);
      this.#settle(card);
      const marker = this.server.name || SETTINGS.account;
      Object.assign(card, { waits: false, mark: { ...form.mark, marker } });
      queue.lastGiven = form.mark;
      this.#sync();
    }
    await this.#next();
  }

  /** Forgets what was left unsaved for a card. */
  #settle(card) {
    for (const entry of this.outbox.refusedFor(this.queue.name, answersOn(card)))
      this.outbox.remove(entry);
    card.refused = null;
    this.drafts.delete(this.#draftKey(card));
    this.form.isEdited = false;
  }

  #fillIn(mark) {
    if (!mark) return;
    this.form.load(mark);
    this.form.edited();
  }

  async #openRefused() {
    const [entry] = this.otherRefusals;
    if (!entry) return;
    const { question, answers, draft } = entry;
    const card = await this.#fetch(question, answers[0].id);
    if (!card) {
      const mark = `${counted(draft.score, "point")}, “${draft.comment}”`;
      if (confirm(`${GONE}\n\nDiscard your unsaved mark of ${mark}?`)) this.outbox.remove(entry);
      return this.view.drawAlerts();
    }
    const isTheSameMark = (other) => JSON.stringify(other.draft) === JSON.stringify(draft);
    card.twins = card.twins.filter((t) => this.outbox.refusedFor(question, [t]).some(isTheSameMark));
    card.refused = entry;
    this.#turnTo(question);
    this.#move(() => {
      const ticks = Object.keys(draft.ticks).filter((id) => draft.ticks[id]);
      this.drafts.set(this.#draftKey(card), { ...draft, ticks });
      this.queue.jumpTo(card);
    });
  }

  async #discard() {
    const card = this.queue.card;
    if (!card?.refused && !this.#isChangeUnsaved) return;
    if (card.refused) this.#settle(card);
    this.drafts.delete(this.#draftKey(card));
    this.#shown = null; // so that the form is filled in afresh
    this.#show();
  }

  async #refresh() {
    const card = this.queue.card;
    if (card) await this.#look(card.seen.id);
    else this.#move(() => this.queue.skipped.clear());
  }

  // Looking around

  async #toggleWhole() {
    const card = this.queue.card;
    if (!card) return;
    const wanted = { question: this.queue.name, id: card.seen.id };
    const whole = this.whole === null ? await this.server.ask("whole", wanted) : null;
    if (card === this.queue.card) this.whole = whole;
    this.view.draw();
  }

  async #toggleNames() {
    this.names = this.names ? null : await this.server.ask("names");
    this.view.draw();
  }

  async #list() {
    const queue = this.queue;
    this.listing.open(this.question);
    const rows = await this.server.ask("list", { question: queue.name });
    if (queue === this.queue && this.listing.dialog.open) this.listing.fill(rows, this.names);
  }
}

new Marking().start();
