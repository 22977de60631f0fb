// The list of all answers to a question, for looking over marks by marker, line or text.

class Listing {
  rows = [];
  shown = [];
  chosen = 0;

  /** `onOpen` gets the ids from the chosen row to the end of those shown. */
  constructor(onOpen) {
    this.onOpen = onOpen;
    this.dialog = byId("listing");
    this.body = this.dialog.querySelector("tbody");
    byId("search").addEventListener("input", () => this.#draw());
    byId("filter").addEventListener("input", () => this.#draw());
    this.body.addEventListener("click", ({ target }) =>
      this.#open(target.closest("tr").sectionRowIndex),
    );
    this.dialog.addEventListener("keydown", (event) => this.#press(event));
    this.dialog.addEventListener("close", () => this.body.replaceChildren()); // it may hold names
  }

  /** Before its rows have come, so that what is typed meanwhile goes into the search box. */
  open(question) {
    this.question = question;
    byId("search").value = "";
    this.fill(null, null);
    this.dialog.showModal();
  }

  fill(rows, names) {
    Object.assign(this, { rows: rows ?? [], names, hasRows: Boolean(rows) });
    this.filters = this.#filters();
    const options = this.filters.map(([label, test]) => `${label} (${this.rows.filter(test).length})`);
    byId("filter").replaceChildren(...options.map((text) => element("option", {}, text)));
    this.#draw();
  }

  #filters() {
    const isMarked = (row) => row.mark && !row.waits;
    const markers = new Set(this.rows.filter(isMarked).map((row) => markerOf(row.mark)));
    const byMarker = [...markers]
      .sort()
      .map((marker) => [
        `Marked by ${marker}`,
        (row) => isMarked(row) && markerOf(row.mark) === marker,
      ]);
    const byLine = this.question.lines.flatMap(({ id }, index) => [
      [`With line ${index + 1}`, (row) => isMarked(row) && row.mark.ticks.includes(id)],
      [`Without line ${index + 1}`, (row) => isMarked(row) && !row.mark.ticks.includes(id)],
    ]);
    const blank = ["Left blank", (row) => !row.mark && !row.waits];
    return [
      ["All", () => true],
      ["Waiting", (row) => row.waits],
      ["Marked", isMarked],
      blank,
      ...byMarker,
      ...byLine,
    ];
  }

  #draw() {
    const [, test] = this.filters[byId("filter").selectedIndex];
    const words = byId("search").value.toLowerCase().split(/\s+/);
    this.shown = this.rows.filter(test).filter((row) => {
      const text = this.#cells(row).join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    });
    const line = (row) => {
      const cells = this.#cells(row).map((text) => element("td", {}, String(text).slice(0, 200)));
      cells[3].className = "n";
      return element("tr", {}, ...cells);
    };
    this.body.replaceChildren(...this.shown.map(line));
    const scores = this.shown.filter((row) => !row.waits).map((row) => row.mark?.score ?? 0);
    const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
    const count = this.hasRows ? counted(this.shown.length, "answer") : "Fetching…";
    byId("listed").textContent = scores.length ? `${count}, mean ${mean.toFixed(1)}` : count;
    this.#choose(0);
  }

  #cells({ id, text, waits, mark }) {
    const numbers = this.question.lines.flatMap((line, index) =>
      mark?.ticks.includes(line.id) ? [index + 1] : [],
    );
    const points = waits ? "waiting" : (mark?.score ?? 0);
    return [
      labelOf(id, this.names),
      text,
      numbers.join(" "),
      points,
      mark ? markerOf(mark) : "",
      mark?.comment ?? "",
    ];
  }

  #choose(index) {
    this.body.rows[this.chosen]?.classList.remove("chosen");
    this.chosen = Math.max(0, Math.min(index, this.shown.length - 1));
    this.body.rows[this.chosen]?.classList.add("chosen");
    this.body.rows[this.chosen]?.scrollIntoView({ block: "nearest" });
  }

  #press(event) {
    if (isComposing(event) || event.target.matches("button")) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") this.#open(this.chosen);
    else if (step && event.target !== byId("filter")) this.#choose(this.chosen + step);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #open(index) {
    if (!this.shown[index]) return;
    this.dialog.close();
    this.onOpen(this.shown.slice(index).map(({ id }) => id));
  }
}
