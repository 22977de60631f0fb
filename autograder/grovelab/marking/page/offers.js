// Everyone's earlier comments on this question, offered under the comment box. Those that went
// with the same ticks come first, and the paragraph being typed narrows them.

const MOST_OFFERS = 30;

class Offers {
  all = [];
  shown = [];
  chosen = null; // the text of the one that the arrow keys are on

  constructor(form) {
    this.form = form;
    form.comment.addEventListener("input", () => this.unchoose());
    form.comment.addEventListener("blur", () => this.unchoose());
  }

  draw() {
    const paragraphs = this.#paragraphs;
    const isTyping = document.activeElement === this.form.comment;
    const words = isTyping ? paragraphs.at(-1).toLowerCase().split(/\s+/) : [];
    const ticks = [...this.form.ticked].sort().join(" ");
    this.shown = this.all
      .filter(({ text }) => !paragraphs.includes(text))
      .filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)))
      .sort((a, b) => b.ticks.includes(ticks) - a.ticks.includes(ticks))
      .slice(0, MOST_OFFERS);
    byId("offers").replaceChildren(...this.shown.map((offer) => this.#item(offer, isTyping)));
    this.form.comment.setAttribute("aria-activedescendant", this.chosen ? "chosen-offer" : "");
    byId("chosen-offer")?.scrollIntoView({ block: "nearest" });
  }

  /** Returns whether the key was used, or should move the caret as usual. */
  move(step) {
    const { value, selectionEnd } = this.form.comment;
    const isAtTheEnd = selectionEnd === value.length;
    if (!this.chosen && !(step > 0 && isAtTheEnd && this.shown.length)) return false;
    const index = this.shown.findIndex(({ text }) => text === this.chosen) + step;
    this.chosen = this.shown[Math.min(index, this.shown.length - 1)]?.text ?? null;
    this.draw();
    return true;
  }

  /** `isTyping` says that the last paragraph was only typed to find it. */
  take(text, isTyping) {
    const kept = isTyping ? this.#paragraphs.slice(0, -1) : this.#paragraphs;
    // The caret stays, in a new paragraph: outside the box, further words would act as keys.
    this.form.comment.value = [...kept.filter(Boolean), text, ""].join("\n\n");
    this.chosen = null;
    this.form.edited();
  }

  unchoose() {
    this.chosen = null;
    this.draw();
  }

  get #paragraphs() {
    return this.form.comment.value.split(/\n\s*\n/);
  }

  #item({ text, uses }, isTyping) {
    const item = element("li", { role: "option", title: text }, element("span", {}, text));
    item.append(element("span", { className: "n" }, `×${uses}`));
    if (text === this.chosen) Object.assign(item, { id: "chosen-offer", ariaSelected: "true" });
    // Not on click, by when leaving the comment box has drawn the list anew.
    item.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.take(text, isTyping);
    });
    return item;
  }
}
