"use strict";
// Every control is made here, so that a page without scripts has none that does nothing.
const words = document.body.dataset;
const alphabet = new Intl.Collator(document.documentElement.lang, { numeric: true });
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const fold = (text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss");

function sorted(rows, heading, sign) {
  const numeric = "numeric" in heading.dataset;
  const key = (row) => {
    const cell = row.cells[heading.cellIndex];
    return numeric ? cell.dataset.rank : cell.textContent;
  };
  const compare = numeric ? (a, b) => a - b : alphabet.compare;
  const filled = rows.filter(key).sort((a, b) => sign * compare(key(a), key(b)));
  return [...filled, ...rows.filter((row) => !key(row))];
}

function addSorting(table, rows) {
  const headings = [...table.tHead.rows[0].cells];
  for (const heading of headings) {
    const button = make("button", { type: "button", textContent: heading.textContent });
    heading.replaceChildren(button);
    heading.addEventListener("click", () => {
      const was = heading.getAttribute("aria-sort");
      const sign = was === "ascending" ? -1 : was === "descending" ? 0 : 1;
      for (const each of headings) each.removeAttribute("aria-sort");
      if (sign) heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const body = table.tBodies[0];
      body.replaceChildren();
      for (const row of sign ? sorted(rows, heading, sign) : rows) body.append(row);
    });
  }
}

function addFilter(title, rows) {
  const texts = rows.map((row) => fold([...row.cells].map((cell) => cell.textContent).join(" ")));
  const input = make("input", { type: "search", placeholder: words.filter, autocomplete: "off" });
  input.setAttribute("aria-label", `${words.filter}: ${title.textContent}`);
  const status = make("p", { className: "aside" });
  status.setAttribute("role", "status");
  title.append(input, status);
  input.addEventListener("input", () => {
    const typed = input.value.trim();
    const wanted = fold(typed).split(/\s+/);
    rows.forEach((row, at) => (row.hidden = !wanted.every((word) => texts[at].includes(word))));
    const shown = rows.filter((row) => !row.hidden).length;
    const fields = { words: typed, shown, all: rows.length };
    status.textContent = typed && words.matches.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
  });
}

for (const block of document.querySelectorAll(".table")) {
  const table = block.querySelector("table");
  const rows = [...table.tBodies[0].rows];
  if (rows.length < 2) continue;
  addSorting(table, rows);
  addFilter(block.querySelector(".title"), rows);
}

// For browsers whose style sheets cannot open a <details>.
let opened = [];
addEventListener("beforeprint", () => {
  opened.push(...document.querySelectorAll("details:not([open])"));
  for (const details of opened) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of opened) details.open = false;
  opened = [];
});
