// One question's answers as this marker meets them: those seen, the one shown and the next few.
// Each is a card, as cards.py makes it.

const CARDS_AHEAD = 3;

const answersOn = (card) => [card.seen, ...card.twins];

class Queue {
  trail = [];
  position = 0; // in the trail; past its end when there is nothing to show
  ahead = [];
  skipped = new Set();
  review = []; // ids chosen in the list, which come before any that are dealt
  lastGiven = null;
  withOthers = {};
  isDry = false; // whether the server had no more to deal
  #lastDealt = "";

  constructor(name) {
    this.name = name;
  }

  get card() {
    return this.trail[this.position];
  }

  /** What to ask the server for. `unsaved` are answers whose marks are in the outbox. */
  hand(unsaved) {
    const cards = this.card ? [this.card, ...this.ahead] : this.ahead;
    const held = cards.flatMap(answersOn);
    const isReviewing = this.review.length > 0;
    return {
      question: this.name,
      hold: [...held, ...unsaved.filter(({ id }) => !held.some((seen) => seen.id === id))],
      want: isReviewing ? 0 : Math.max(0, CARDS_AHEAD + 1 - cards.length),
      after: this.#lastDealt,
      skip: [...this.skipped],
    };
  }

  receive(hand, { cards, changed, withOthers }) {
    const isLost = ({ id }) => changed.includes(id) || id in withOthers;
    this.ahead = this.ahead.filter((card) => !answersOn(card).some(isLost));
    // The card on the screen is never swapped, or the marker could mark what they have not read.
    if (this.card) {
      this.card.isStale = changed.includes(this.card.seen.id);
      this.card.twins = this.card.twins.filter((twin) => !isLost(twin));
    }
    this.ahead.push(...cards);
    this.withOthers = withOthers;
    this.isDry = cards.length < hand.want;
    this.#lastDealt = cards.at(-1)?.seen.id ?? this.#lastDealt;
    this.#draw();
  }

  forward() {
    this.position = Math.min(this.position + 1, this.trail.length);
    this.#draw();
  }

  back() {
    if (this.position === 0) return;
    this.#putBack();
    this.position -= 1;
  }

  skip() {
    if (this.card?.waits) for (const { id } of answersOn(this.card)) this.skipped.add(id);
  }

  /** Parts the card from its identical answers, which are then dealt next. */
  separate() {
    this.card.twins = [];
    this.#lastDealt = this.card.seen.id;
  }

  /** Shows a card out of turn, in place of any earlier copy of it. */
  jumpTo(card) {
    this.#putBack();
    const ids = answersOn(card).map(({ id }) => id);
    const isOther = (other) => !answersOn(other).some(({ id }) => ids.includes(id));
    this.ahead = this.ahead.filter(isOther);
    this.trail = [...this.trail.filter(isOther), card];
    this.position = this.trail.length - 1;
  }

  /** Gives up the answers that are not marked yet, for another question. */
  putDown() {
    this.#putBack();
    this.ahead = [];
    this.position = this.trail.length;
    this.isDry = false;
  }

  /** The newest card, if it is left unmarked, stays this marker's next. */
  #putBack() {
    const isNewest = this.position === this.trail.length - 1;
    if (isNewest && this.card.waits && !this.skipped.has(this.card.seen.id)) {
      this.ahead.unshift(this.trail.pop());
    }
  }

  #draw() {
    if (!this.card && this.ahead.length) this.trail.push(this.ahead.shift());
  }
}
