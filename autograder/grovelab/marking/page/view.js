// Draws the page from the state in marking.js. It changes none of that state.

const labelOf = (id, names) => names?.[id] ?? `#${id.slice(0, 6)}`;

function describe(mark) {
  const when =
    mark.at && new Date(mark.at).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  const given = mark.score === null ? "a comment" : counted(mark.score, "point");
  return `${given} from ${markerOf(mark)}${when ? `, ${when}` : ""}`;
}

const withComment = (mark) => describe(mark) + (mark.comment ? `: “${mark.comment}”` : ".");

/** The mark that K takes. One that was sent back is never filled in, or Enter alone would keep it. */
function offerOn(card) {
  if (card.refused && card.mark) return ["It has", card.mark];
  if (card.waits && card.mark?.score != null) return ["It had", card.mark];
  return card.waits && card.markOfTwin ? ["An identical answer has", card.markOfTwin] : [];
}

function showIfMore() {
  const { scrollHeight, scrollTop, clientHeight } = byId("answer");
  byId("more").hidden = scrollHeight - scrollTop - clientHeight < 24;
}

class View {
  #drawn = new Map();

  constructor(state) {
    this.state = state;
    byId("answer").addEventListener("click", ({ target }) => {
      if (target.matches("img")) target.classList.toggle("enlarged");
    });
    // A picture has no height until it has loaded.
    for (const kind of ["scroll", "load"]) byId("answer").addEventListener(kind, showIfMore, true);
    new ResizeObserver(showIfMore).observe(byId("answer"));
  }

  draw() {
    const { queue, question, names, whole, server, isFetching } = this.state;
    const card = queue.card;
    this.#drawQuestions();
    this.drawAlerts();
    this.#setHtml("prompt", question.prompt);
    this.#setHtml("model", question.model);
    this.#replace("notices", this.#notices(card));
    if (card) this.#setHtml("answer", whole ?? card.html, card);
    else this.#replace("answer", this.#ending());
    byId("label").textContent = card ? `Answer ${labelOf(card.seen.id, names)}` : this.#endTitle();
    byId("given").textContent = card ? this.#given(card) : "";
    byId("form").disabled = !card || Boolean(isFetching || card.fault || question.fault);
    byId("reading").ariaBusy = isFetching;
    Object.assign(byId("whole"), { hidden: !card, ariaPressed: whole !== null });
    byId("names").ariaPressed = Boolean(names);
    byId("marker").textContent = `Marking as ${server.name || SETTINGS.account}`;
    byId("marker").disabled = !SETTINGS.isSharedLogin;
    byId("save").lastChild.textContent = card ? " Save and next" : " Next question";
    byId("twins").hidden = !card?.twins.length;
    const others = counted(card?.twins.length, "identical answer");
    byId("twins").querySelector("span").textContent = `Give ${others} the same mark`;
    showIfMore();
  }

  drawAlerts() {
    const { outbox, trouble, otherRefusals: refused } = this.state;
    const pending = outbox?.pending.length ?? 0;
    const kept = ` Not saved yet: ${counted(pending, "mark")}, kept in this browser. Trying again.`;
    byId("trouble").hidden = !trouble;
    this.#replace("trouble", sentence(trouble + (trouble && pending ? kept : "")));
    byId("unsaved").hidden = !refused.length;
    const cause = refused.length
      ? `Not saved: ${counted(refused.length, "mark")}. ${refused[0].refusal}`
      : "";
    this.#replace("unsaved-cause", [cause]);
    byId("saving").textContent = pending
      ? "Saving…"
      : outbox && !outbox.refused.length
        ? "All saved"
        : "";
  }

  /** Shows the question or the model answer under the student's, or hides the one shown. */
  toggleReference(wanted) {
    for (const id of ["prompt", "model"]) {
      byId(id).hidden = id !== wanted || !byId(id).hidden;
      document.querySelector(`[data-do="${id}"]`).ariaPressed = !byId(id).hidden;
    }
  }

  #drawQuestions() {
    const { questions, question, progress } = this.state;
    const buttons = questions.map(({ name }) => {
      const { waiting, total } = progress[name] ?? { waiting: 0, total: 0 };
      const left = element("span", { className: "quiet" }, waiting ? `${waiting} left` : "done");
      const bar = element("progress", { max: total || 1, ariaHidden: "true" });
      bar.value = total - waiting;
      const button = element("button", { ariaCurrent: name === question.name });
      Object.assign(button.dataset, { do: "question", argument: name });
      button.append(element("b", {}, name), " ", left, bar);
      return button;
    });
    this.#replace("questions", buttons);
  }

  #given(card) {
    const { review } = this.state.queue;
    const parts = [];
    if (card.mark && !card.waits) parts.push(describe(this.state.form.rescored(card.mark)));
    if (!card.mark && !card.waits) parts.push("Left blank, so it has 0");
    if (card.mark?.isCommentEdited) parts.push("comment changed in the formgrader");
    if (review.length) parts.push(`${review.length} more from the list (Esc stops)`);
    return parts.join(" · ");
  }

  #notices(card) {
    const { queue, question } = this.state;
    const notices = [];
    const add = (...parts) => notices.push(element("p", { className: "notice" }, ...parts));
    if (question.fault) add(...sentence(question.fault));
    if (!card) return notices;
    if (card.fault) add(...sentence(card.fault));
    if (card.refused) {
      const choice = "Your mark is filled in beside it, and Enter saves it now.";
      add(
        `Not saved. ${card.refused.refusal} ${choice}`,
        keyButton("D", "Discard mine", "discard"),
      );
    } else if (card.isStale) {
      add(
        "It has been marked or changed since you opened it.",
        keyButton("R", "Show it as it is now", "refresh"),
      );
    }
    const holder = queue.withOthers[card.seen.id];
    if (holder) add(`${holder} has this answer open.`);
    if (card.waits && card.reason) add(card.reason);
    const [whose, offered] = offerOn(card);
    if (offered) add(`${whose} ${withComment(offered)}`, keyButton("K", "Take that", "take"));
    if (card.extraCredit) add(`The formgrader adds ${card.extraCredit} of extra credit to it.`);
    for (const mark of card.earlier.slice(-3).reverse()) {
      notices.push(element("p", { className: "quiet" }, `Before: ${withComment(mark)}`));
    }
    return notices;
  }

  #endTitle() {
    const { queue, progress, outbox } = this.state;
    if (!queue.isDry || outbox.pending.length) return "Fetching the next answer…";
    const isDone = !progress[queue.name]?.waiting;
    return isDone ? `Every answer to ${queue.name} is marked` : `No more of ${queue.name} for you`;
  }

  #ending() {
    const { queue, progress, leftOut } = this.state;
    if (!queue.isDry) return [];
    const holders = Object.values(queue.withOthers);
    const lines = [...new Set(holders)].map((marker) => {
      const count = counted(holders.filter((other) => other === marker).length, "answer");
      return [`${marker} has ${count} open. Any that they leave will come here.`];
    });
    if (queue.skipped.size && progress[queue.name]?.waiting > holders.length) {
      lines.push(["You skipped some. ", keyButton("R", "Return to them", "refresh")]);
    }
    if (Object.values(progress).every(({ waiting }) => !waiting)) {
      lines.push(sentence("No written answer is waiting. `grovelab status` says what comes next."));
    }
    return [...lines, ...leftOut.map(sentence)].map((parts) => element("p", {}, ...parts));
  }

  // These two leave alone what has not changed, which keeps its scrolling, focus and selection.

  #setHtml(id, html, owner) {
    const [drawnHtml, drawnOwner] = this.#drawn.get(id) ?? [];
    if (drawnHtml === html && drawnOwner === owner) return;
    this.#drawn.set(id, [html, owner]);
    byId(id).innerHTML = html;
    byId(id).scrollTop = 0;
  }

  #replace(id, children) {
    this.#setHtml(id, element("div", {}, ...children).innerHTML);
  }
}
