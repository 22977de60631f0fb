// Turns keys and clicks into the actions of marking.js.

const ACTION_OF_KEY = {
  enter: "save",
  arrowleft: "back",
  arrowright: "skip",
  escape: "stopReview",
  0: "none",
  a: "all",
  s: "same",
  "+": "more",
  "=": "more",
  "-": "less",
  p: "points",
  c: "comment",
  i: "twins",
  k: "take",
  u: "unsaved",
  d: "discard",
  r: "refresh",
  q: "prompt",
  m: "model",
  w: "whole",
  l: "list",
  n: "names",
  "?": "help",
  "[": "previousQuestion",
  "]": "nextQuestion",
};

// Safari ends a composition before the key that ended it arrives, with this code.
const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** A Korean layout gives no Latin letters and a French one no digits, so those go by position. */
function keyOf(event) {
  const [, letter, digit] = event.code.match(/^(?:Key(.)|Digit(.))$/) ?? [];
  if (digit && !event.shiftKey) return digit;
  return (letter && !/^[ -~]$/.test(event.key) ? letter : event.key).toLowerCase();
}

function listenToKeys(act, offers) {
  function inComment(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) act("save");
    else if (event.key === "Enter" && offers.chosen) offers.take(offers.chosen, true);
    else if (event.key === "Escape") byId("answer").focus();
    else if (event.key === "ArrowDown") return offers.move(1);
    else if (event.key === "ArrowUp") return offers.move(-1);
    else return false;
    return true;
  }

  function inPoints(event) {
    if (event.key === "Enter") act("save");
    else if (event.key === "Escape") byId("answer").focus();
    else return false;
    return true;
  }

  function elsewhere(event) {
    const key = keyOf(event);
    if ((event.ctrlKey || event.metaKey || event.altKey) && key !== "enter") return false;
    if (key === "enter" && event.target.matches("button, a")) return false;
    if (/^[1-9]$/.test(key)) act("tick", key - 1);
    else if (key in ACTION_OF_KEY) act(ACTION_OF_KEY[key]);
    else return false;
    return true;
  }

  document.addEventListener("keydown", (event) => {
    const inField = { comment: inComment, points: inPoints }[event.target.id];
    if (document.querySelector("dialog[open]") || (inField && isComposing(event))) return;
    if (event.repeat && !inField && !event.key.startsWith("Arrow")) return;
    if ((inField ?? elsewhere)(event)) event.preventDefault();
  });

  byId("name").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    event.stopPropagation(); // or, with the dialog closed, it would save
    byId("naming").close();
  });

  document.addEventListener("click", ({ target, detail }) => {
    target.closest("[data-close]")?.closest("dialog").close();
    // After a mouse click, Enter should save and not press the same button or link again.
    if (detail && target.closest("button, a, #lines, #twins")) byId("answer").focus();
    const button = target.closest("[data-do]");
    if (button) act(button.dataset.do, button.dataset.argument);
  });
}
