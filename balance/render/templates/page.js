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

function addChoice(title, rows, key, label) {
  const values = [...new Set(rows.map((row) => row.dataset[key]))];
  if (values.length < 2) return [];
  const select = make("select", { name: key, ariaLabel: label, autocomplete: "off" });
  select.append(new Option(`${label}: ${words.any}`, ""));
  for (const value of values.filter(Boolean).sort(alphabet.compare)) select.add(new Option(value, value));
  title.append(select);
  return [select];
}

function addFilter(title, rows) {
  const parts = (row) => [...(row.cells ?? row.querySelectorAll("h3, dd, p"))];
  const texts = rows.map((row) => fold(parts(row).map((part) => part.textContent).join(" ")));
  const input = make("input", { type: "search", placeholder: words.filter, autocomplete: "off" });
  input.setAttribute("aria-label", `${words.filter}: ${title.dataset.name ?? title.textContent}`);
  const choices = [
    ...addChoice(title, rows, "kind", words.kind),
    ...addChoice(title, rows, "judged", words.verdict),
  ];
  const status = make("p", { className: "aside" });
  status.setAttribute("role", "status");
  title.append(input, status);
  title.addEventListener("input", () => {
    const typed = input.value.trim();
    const wanted = fold(typed).split(/\s+/);
    const chosen = choices.filter((select) => select.value);
    rows.forEach((row, at) => {
      const fits = chosen.every((select) => row.dataset[select.name] === select.value);
      row.hidden = !(fits && wanted.every((word) => texts[at].includes(word)));
    });
    const fields = { words: typed, shown: rows.filter((row) => !row.hidden).length, all: rows.length };
    const sentence = chosen.length ? words.count : typed && words.matches;
    status.textContent = sentence.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
  });
}

// A table that fits scrolls with the page; one that does not says so.
function watchWidth(block, table) {
  const frame = table.parentElement;
  const sign = make("p", { className: "sideways", textContent: `${words.sideways} →`, hidden: true });
  frame.before(sign);
  const watcher = new ResizeObserver(() =>
    requestAnimationFrame(() => {
      sign.hidden = table.offsetWidth <= frame.offsetWidth;
      block.classList.toggle("fits", sign.hidden);
    }),
  );
  for (const each of [frame, table]) watcher.observe(each);
}

for (const block of document.querySelectorAll(".table")) {
  const table = block.querySelector("table");
  const rows = [...table.tBodies[0].rows];
  watchWidth(block, table);
  if (rows.length < 2) continue;
  addSorting(table, rows);
  addFilter(block.querySelector(".title"), rows);
}
for (const block of document.querySelectorAll(".profiles")) {
  const profiles = [...block.querySelectorAll("article")];
  if (profiles.length > 1) addFilter(block.querySelector(".title"), profiles);
}

const menu = document.querySelector("nav");
new ResizeObserver(() =>
  document.documentElement.style.setProperty("--menu", `${menu.offsetHeight}px`),
).observe(menu);

// What a link leads to may be folded away, or filtered out.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target?.hidden) {
    const title = target.parentElement.querySelector(".title");
    for (const control of title.querySelectorAll("input, select")) control.value = "";
    title.dispatchEvent(new Event("input"));
  }
  const details = target?.closest("details");
  if (details) details.open = true;
  return target;
}
addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash)?.scrollIntoView();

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
