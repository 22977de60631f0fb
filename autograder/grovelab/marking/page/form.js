// The mark being given: ticks, points and comment. The points are the ticks plus an adjustment.

class Form {
  ticked = new Set();
  adjustment = 0;
  isDecided = false; // so that a stray Enter never gives 0
  isOnlyTyped = false; // a score with no ticks behind it gives way to the first tick
  isEdited = false;

  constructor(onChange) {
    this.onChange = onChange;
    this.points = byId("points");
    this.comment = byId("comment");
    this.twins = byId("twins").querySelector("input");
    this.points.addEventListener("input", () => this.#typePoints());
    this.comment.addEventListener("input", () => this.edited());
  }

  /** What is filled in stays, since this may only be a new rubric for the same answer. */
  showQuestion(question) {
    this.question = question;
    const lines = question.lines.map((line, index) => {
      const box = element("input", { type: "checkbox", className: "spoken" });
      box.addEventListener("change", () => this.toggle(index));
      const text = element("div", { className: "prose", innerHTML: line.html });
      const parts = [box, element("kbd", {}, index + 1), text, element("b", {}, line.worth)];
      return element("li", {}, element("label", {}, ...parts));
    });
    byId("lines").replaceChildren(...lines);
    byId("notes").innerHTML = question.notes;
    byId("most").textContent = `/ ${question.points}`;
    this.#draw();
  }

  /** `mark` is { score, ticks, adjustment, comment }, with the ticked lines' ids; or nothing. */
  load(mark) {
    const lines = this.question.lines.filter(({ id }) => mark?.ticks.includes(id));
    this.ticked = new Set(lines.map(({ id }) => id));
    this.isDecided = (mark?.score ?? null) !== null;
    this.isOnlyTyped = this.isDecided && !lines.length;
    this.adjustment = mark?.adjustment ?? 0;
    this.comment.value = mark?.comment ?? "";
    this.isEdited = false;
    this.#draw();
  }

  get score() {
    return rounded(this.#tickedWorth + this.adjustment);
  }

  /** As `load` takes it. It keeps its adjustment if the lines' worths change meanwhile. */
  get mark() {
    return {
      score: this.#hasScore ? this.score : null,
      adjustment: this.adjustment || 0,
      ticks: [...this.ticked],
      comment: this.comment.value.toWellFormed(),
    };
  }

  /** As the server takes it. */
  get draft() {
    const ticks = Object.fromEntries(
      this.question.lines.map(({ id }) => [id, this.ticked.has(id)]),
    );
    return { ...this.mark, ticks };
  }

  /** Why it cannot be saved. Empty if it can. */
  get objection() {
    if (!this.isDecided) return "Tick a line, type the points, or press 0 for none.";
    const isInRange = this.score >= 0 && this.score <= this.question.points;
    return isInRange ? "" : `The points must be a number from 0 to ${this.question.points}.`;
  }

  /** A saved mark as the rubric makes it now, which may have been built since it was fetched. */
  rescored(mark) {
    if (mark.score === null || !mark.ticks.length) return mark;
    return { ...mark, score: this.#inRange(this.#worthOf(mark.ticks) + mark.adjustment) };
  }

  toggle(index) {
    const line = this.question.lines[index];
    if (!line) return;
    if (!this.ticked.delete(line.id)) this.ticked.add(line.id);
    const adjustment = this.isOnlyTyped ? 0 : this.adjustment || 0;
    this.#decide(adjustment);
  }

  tickAll() {
    this.ticked = new Set(this.question.lines.map(({ id }) => id));
    this.#decide(this.question.lines.length ? 0 : this.question.points);
  }

  tickNone() {
    this.ticked.clear();
    this.#decide(0);
  }

  adjust(step) {
    this.#decide(rounded(this.#inRange((this.score || 0) + step) - this.#tickedWorth));
  }

  object(text) {
    Object.assign(byId("objection"), { textContent: text, hidden: !text });
  }

  edited() {
    this.isEdited = true;
    this.object("");
    this.onChange();
  }

  /** Not while the points that are typed are no number. */
  get #hasScore() {
    return this.isDecided && !Number.isNaN(this.score);
  }

  get #tickedWorth() {
    return this.#worthOf([...this.ticked]);
  }

  #worthOf(ticks) {
    const lines = this.question.lines.filter(({ id }) => ticks.includes(id));
    return lines.reduce((sum, line) => sum + line.worth, 0);
  }

  #inRange(score) {
    return rounded(Math.min(Math.max(score, 0), this.question.points));
  }

  #decide(adjustment) {
    Object.assign(this, { adjustment, isDecided: true, isOnlyTyped: false });
    this.#draw();
    this.edited();
  }

  #typePoints() {
    const text = this.points.value.normalize("NFKC").trim().replace(",", ".");
    const typed = /^(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
    this.adjustment = rounded(typed - this.#tickedWorth);
    this.isDecided = true;
    this.isOnlyTyped = !this.ticked.size;
    this.#drawAdjustment();
    this.edited();
  }

  #draw() {
    byId("lines")
      .querySelectorAll("input")
      .forEach((box, index) => {
        box.checked = this.ticked.has(this.question.lines[index].id);
      });
    this.points.value = this.#hasScore ? this.score : "";
    this.#drawAdjustment();
    this.object("");
  }

  #drawAdjustment() {
    const sign = this.adjustment > 0 ? "+" : "−";
    const isShown = this.adjustment && this.ticked.size;
    const sum = `${rounded(this.#tickedWorth)} ${sign} ${Math.abs(this.adjustment)}`;
    byId("adjustment").textContent = isShown ? sum : "";
  }
}
