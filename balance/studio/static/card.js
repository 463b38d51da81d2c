// What was typed stands in the address; the other fields follow the sheet.
// Each change asks for the odds, and then for the rest.
// Other scripts hear "edited" and then "solved" from the form, and send it "input" after a change.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const form = $("card");
  const RULES = ["goal", "dice", "rolls", "keep", "players"];
  const PAUSE = 1500; // ms without typing, after which Back returns to what stood there
  let edition = 0; // rises with each change; an answer to an earlier one is dropped
  let typedAt = -PAUSE;
  let state, keys, conflicts; // the address, each field's key in it, and those changed on both sides
  let wanted = null; // an address that is still to be laid over the sheet

  const query = () => new URLSearchParams(new FormData(form));
  const search = (cells) => new URLSearchParams(Object.entries(cells).filter(([, v]) => v !== null));

  async function ask(slot, part, asked) {
    const answer = await studio.get(slot, `/card/${part}?${asked}`);
    return answer && (answer.ok ? JSON.parse(answer.text) : { html: answer.text });
  }

  function show(id, html) {
    const focused = $(id).contains(document.activeElement) && document.activeElement;
    $(id).innerHTML = html;
    $(id).classList.remove("stale");
    if (!focused) return;
    const next = $(id).querySelector("[aria-current]") ?? $(id).querySelector("button");
    ($(focused.id) ?? next ?? form.elements.goal).focus({ preventScroll: true });
  }

  // The mirror lies under the goal's field, gives it its height, and carries the mark.
  function mirror(fault = { start: 0, end: 0 }) {
    const text = `${form.elements.goal.value} `;
    const letters = [...text];
    const mark = document.createElement("mark");
    mark.textContent = letters.slice(fault.start, fault.end).join("");
    const parts = [letters.slice(0, fault.start).join(""), mark, letters.slice(fault.end).join("")];
    $("mirror").replaceChildren(...(fault.end ? parts : [text]));
  }

  function showFaults(faults) {
    for (const field of form.elements) {
      field.setAttribute("aria-invalid", faults.some((fault) => fault.field === field.name));
    }
    mirror(faults.find((fault) => fault.end));
    $("faults").replaceChildren(...faults.map(({ field, message }) => {
      const label = form.elements[field]?.labels[0].firstChild.textContent;
      const textContent = label ? `${label}: ${message}` : message;
      return Object.assign(document.createElement("p"), { className: "message", textContent });
    }));
  }

  function outdate() {
    for (const id of ["odds", "paste", "examples", "price", "grid"]) $(id).classList.add("stale");
    for (const button of $("paste").querySelectorAll("[data-copy]")) button.disabled = true;
    $("paste").querySelector(".copy-note")?.remove();
    return ++edition;
  }

  async function refresh() {
    const own = outdate();
    const asked = query();
    const part = async (name, cells) => {
      const answer = own === edition && (await ask("card", name, cells));
      return own === edition ? answer : null;
    };
    const rules = JSON.stringify(RULES.map((name) => asked.get(name)));
    const tell = (name) => form.dispatchEvent(new CustomEvent(name, { detail: { rules, asked } }));
    mirror();
    tell("edited");
    const odds = await part("odds", asked);
    if (!odds) return;
    show("odds", odds.html);
    showFaults(odds.faults ?? []);
    $("results").hidden = $("paste").hidden = !odds.solved;
    const details = odds.solved && (await part("details", search(state)));
    if (!details) return;
    show("examples", details.html);
    show("price", details.price ?? "");
    show("paste", details.paste ?? "");
    $("paste").querySelectorAll("[data-copy]").forEach((button, at) => {
      button.dataset.copy = details.copies[at];
    });
    tell("solved");
    const grid = await part("grid", asked);
    if (!grid) return;
    show("grid", grid.html);
    for (const link of $("grid").querySelectorAll("a")) {
      link.search = search({ ...state, ...JSON.parse(link.dataset.set) });
    }
  }

  // An untouched card needs no more than its id.
  function remember(how) {
    const touched = Object.keys(state).some((key) => !/^(was_|deck$|id$)/.test(key));
    const kept = Object.entries(state).filter(([key]) => touched || !key.startsWith("was_"));
    const address = search(Object.fromEntries(kept)).toString();
    history[how](null, "", `/card?${address}`);
    // The navigation's tab leads back to the card in hand.
    sessionStorage.card = kept.some(([key, cell]) => cell && key !== "deck") ? address : "";
    $("start").value = address;
    if ($("start").selectedIndex < 0) $("start").value = "";
  }

  function fill(answer) {
    ({ state, keys, conflicts } = answer);
    for (const [name, key] of Object.entries(keys)) {
      const field = form.elements[name];
      if (field.value !== answer.fields[name]) field.value = answer.fields[name];
      if (key !== name) field.placeholder = answer.hints[name] ?? "";
    }
    $("cards").replaceChildren(...answer.cards.map((card) => new Option(...card)));
    $("note").textContent = answer.note;
    $("unread").innerHTML = answer.trouble;
    remember("replaceState");
    refresh();
  }

  async function open(cells) {
    wanted = cells;
    outdate();
    const answer = await ask("form", "form", search(cells));
    if (!answer || wanted !== cells) return;
    wanted = null;
    if (answer.fields) fill(answer);
    else show("odds", answer.html);
  }

  function go(cells) {
    history.pushState(null, "", `/card?${search(cells)}`);
    typedAt = -PAUSE;
    open(cells);
  }

  // Another script may have set several fields, so each is compared with what it last held.
  let held = query();
  form.addEventListener("edited", ({ detail }) => (held = detail.asked));
  form.addEventListener("input", ({ timeStamp }) => {
    const cells = { ...(wanted ?? state) };
    for (const [name, text] of query()) {
      if (text === held.get(name)) continue;
      const key = keys[name];
      delete cells[name];
      cells[key] = text;
      if (text === (cells[`was_${key}`] ?? "") && !wanted && !conflicts.includes(key)) delete cells[key];
    }
    held = query();
    state = cells;
    remember(timeStamp - typedAt > PAUSE ? "pushState" : "replaceState");
    typedAt = timeStamp;
    if (wanted) open(cells);
    else refresh();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.elements.goal.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault();
  });
  const cellsOf = (address) => Object.fromEntries(new URLSearchParams(address));
  $("start").addEventListener("change", ({ target }) => {
    const cells = cellsOf(target.value);
    go(cells.id ? cells : { deck: state.deck ?? null, ...cells });
  });
  document.addEventListener("copying", ({ target }) => {
    if (!target.dataset.becomes) return;
    state.becomes = target.dataset.becomes;
    remember("replaceState");
  });
  document.addEventListener("click", (event) => {
    const { target } = event;
    if (!target.matches(":is(#odds, #paste, #grid) [data-set]")) return;
    if (target.href && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
    if (target.href) event.preventDefault();
    go({ ...(wanted ?? state), ...JSON.parse(target.dataset.set) });
  });
  addEventListener("popstate", () => {
    typedAt = -PAUSE;
    open(cellsOf(location.search));
  });
  document.addEventListener("saved", () => open(wanted ?? state));

  fill(JSON.parse(form.dataset.form));
})();
