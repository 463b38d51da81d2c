// A clue deck's clues. They are drawn only below a card that is opened, or that the filter finds.
"use strict";

const clues = (() => {
  const MOST_FOUND = 3; // clues of one card, until it is opened
  const opened = new Set(); // by the row's id
  let cards = new Map();

  const fold = (text) =>
    text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss");

  function make(tag, className, ...content) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...content);
    return element;
  }

  function read() {
    const sent = JSON.parse(document.querySelector("#clues script")?.textContent ?? "{}");
    cards = new Map();
    for (const [id, [cells, findings]] of Object.entries(sent)) {
      const slots = cells.map((each) => ({ cells: each, words: fold(each[1]) }));
      cards.set(`card-${id}`, { slots, findings });
    }
  }

  // The clues that hold all of these words.
  function holding(row, words) {
    const slots = (words.length && cards.get(row.id)?.slots) || [];
    return slots.filter((slot) => words.every((word) => slot.words.includes(word)));
  }

  function drawBelow(row, found) {
    const card = cards.get(row.id);
    if (!card) return;
    const open = opened.has(row.id);
    row.querySelector("a").ariaExpanded = open;
    if (row.hidden || !(open || found.length)) return;
    const lines = (open ? card.slots : found.slice(0, MOST_FOUND)).map((slot) =>
      make("li", found.includes(slot) ? "found" : "", ...slot.cells.map((each) => make("span", "", each))),
    );
    if (!open && found.length > MOST_FOUND) lines.push(make("li", "", "…"));
    const findings = (open ? card.findings : []).map((text) => make("p", "", text));
    const { slot, clue, strength } = document.getElementById("clues").dataset;
    const heads = open ? [make("p", "heads", ...[slot, clue, strength].map((each) => make("span", "", each)))] : [];
    const cell = make("td", "", ...findings, ...heads, make("ol", "", ...lines));
    cell.colSpan = row.cells.length;
    row.after(make("tr", "clues", cell));
  }

  const toggle = (row, open = !opened.has(row.id)) => (open ? opened.add(row.id) : opened.delete(row.id));

  return { fold, read, holding, drawBelow, toggle };
})();
