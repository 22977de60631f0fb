// Finds and orders the rows of students.html. The page is whole without it.
"use strict";

const finder = document.getElementById("finder");
const field = finder.querySelector("input");
const list = document.getElementById("rows");
const headings = [...document.querySelectorAll(".head button")];
const collator = new Intl.Collator(undefined, { numeric: true });

// Unicode does not take these letters apart into a plain one and an accent.
const PLAIN = { "\u00c6": "AE", "\u00d8": "O", "\u0110": "D", "\u0141": "L", "\u0152": "OE" };

// Without case, accents, spaces or punctuation. Composing it again keeps Korean syllables whole.
function folded(text) {
  const bare = text.normalize("NFKD").toUpperCase().replace(/[\u0300-\u036f]/g, "").normalize("NFC");
  return bare.replace(/[^\p{L}\p{M}\p{N}]/gu, "").replace(/./g, (letter) => PLAIN[letter] ?? letter);
}

const students = [...list.children].map((row) => {
  const keys = JSON.parse(row.dataset.keys);
  const { first, last } = row.dataset;
  return { row, keys, names: [keys[0], last + first, first + last].map(folded).join(" ") };
});

function find() {
  const words = field.value.split(/[\s,]+/).map(folded);
  for (const { row, names } of students) row.hidden = !words.every((word) => names.includes(word));
  announce();
}

function orderBy(heading) {
  const column = headings.indexOf(heading);
  const sign = heading.dataset.order === "ascending" ? -1 : 1;
  const inOrder = [...students].sort((one, other) => {
    const [a, b] = [one.keys[column], other.keys[column]];
    if (a === null || b === null) return (a === null) - (b === null);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  list.replaceChildren(); // at once, which is much quicker than taking each row from among the rest
  for (const { row } of inOrder) list.append(row);
  for (const other of headings) {
    delete other.dataset.order;
    other.setAttribute("aria-pressed", other === heading);
  }
  heading.dataset.order = sign > 0 ? "ascending" : "descending";
  announce();
}

function announce() {
  const shown = students.filter(({ row }) => !row.hidden).length;
  const by = headings.find((heading) => heading.dataset.order)?.dataset;
  finder.querySelector("[role=status]").textContent =
    `${shown} of ${students.length}` + (by ? `, by ${by.name}, ${by.order}` : ". Press a heading to order.");
}

field.addEventListener("input", find);
for (const heading of headings) {
  heading.disabled = false;
  heading.setAttribute("aria-pressed", false);
  heading.addEventListener("click", () => orderBy(heading));
}
// A link from elsewhere on the page must reach a student whom the search has hidden.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#student-']");
  if (link && document.querySelector(link.hash).parentElement.hidden) {
    field.value = "";
    find();
  }
});
finder.hidden = false;
find();
