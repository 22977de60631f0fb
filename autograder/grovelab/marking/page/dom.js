// Small helpers. Text always goes in as text: only HTML that the server drew is set as HTML.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function keyButton(key, label, action) {
  const button = element("button", {}, element("kbd", {}, key), ` ${label}`);
  button.dataset.do = action;
  return button;
}

/** One of our own sentences, in which backticks enclose a command. */
const sentence = (text) =>
  text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

const rounded = (points) => Math.round(points * 1e6) / 1e6;
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const markerOf = (mark) => mark.marker || "the formgrader";
const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("");
