// The card's fields stand in the address. Each change asks for the odds, and then for the rest.
// Other scripts hear "edited" and then "solved" from the form, and send it "input" after a change.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const form = $("card");
  const RULES = ["goal", "dice", "rolls", "keep", "players"];
  const PAUSE = 1500; // ms without typing, after which Back returns to what stood there
  let edition = 0; // rises with each change; an answer to an earlier one is dropped
  let typedAt = -PAUSE;
  let row = Promise.resolve(null);

  const query = () => new URLSearchParams(new FormData(form));
  const isSaved = (asked) => asked.has("id") && !RULES.some((name) => asked.has(name));

  async function ask(slot, part, asked) {
    const answer = await studio.get(slot, `/card/${part}?${asked}`);
    return answer && (answer.ok ? JSON.parse(answer.text) : { html: answer.text });
  }

  function show(id, html) {
    const focused = [...$(id).querySelectorAll("a")].includes(document.activeElement);
    $(id).innerHTML = html;
    $(id).classList.remove("stale");
    if (focused) $(id).querySelector("[aria-current]")?.focus();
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

  function refresh() {
    const own = ++edition;
    const asked = query();
    const part = async (name) => {
      const answer = own === edition && (await ask("card", name, asked));
      return own === edition ? answer : null;
    };
    const rules = JSON.stringify(RULES.map((name) => asked.get(name)));
    const tell = (name) => form.dispatchEvent(new CustomEvent(name, { detail: { rules, asked } }));
    mirror();
    $("copied").textContent = "";
    $("row").hidden = true;
    for (const id of ["odds", "examples", "price", "grid"]) $(id).classList.add("stale");
    tell("edited");
    row = (async () => {
      const odds = await part("odds");
      if (!odds) return null;
      show("odds", odds.html);
      showFaults(odds.faults ?? []);
      $("results").hidden = !odds.solved;
      const details = odds.solved && (await part("details"));
      if (!details) return null;
      show("examples", details.html);
      show("price", details.price ?? "");
      $("copy").parentNode.hidden = !details.row;
      tell("solved");
      part("grid").then((grid) => grid && show("grid", grid.html));
      return details.row;
    })();
  }

  async function open(asked) {
    let fields = Object.fromEntries(asked);
    let note = "";
    if (asked.get("id")) {
      const own = ++edition;
      const answer = await ask("card", "form", asked);
      if (!answer || own !== edition) return;
      if (!answer.fields) return show("odds", answer.html);
      ({ fields, note } = answer);
      $("cards").replaceChildren(...answer.cards.map((card) => new Option(...card)));
    }
    for (const field of form.elements) field.value = fields[field.name] ?? "";
    $("note").textContent = note;
    $("start").value = asked.toString();
    if ($("start").selectedIndex < 0) $("start").value = "";
    typedAt = -PAUSE;
    refresh();
  }

  function go(search) {
    const asked = new URLSearchParams(search);
    history.pushState(null, "", `/card?${asked}`);
    open(asked);
  }

  form.addEventListener("input", ({ timeStamp }) => {
    const kept = new URLSearchParams([...query()].filter(([name, text]) => text || name === "goal"));
    refresh();
    history[timeStamp - typedAt > PAUSE ? "pushState" : "replaceState"](null, "", `/card?${kept}`);
    typedAt = timeStamp;
    $("start").value = "";
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.elements.goal.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault();
  });
  $("start").addEventListener("change", ({ target }) => go(target.value));
  $("grid").addEventListener("click", (event) => {
    if (!event.target.href || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(event.target.search);
  });
  addEventListener("popstate", () => open(new URLSearchParams(location.search)));
  document.addEventListener("saved", () => {
    const asked = new URLSearchParams(location.search);
    if (isSaved(asked)) open(asked);
    else refresh();
  });

  $("copy").addEventListener("click", async () => {
    const text = await row;
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text);
      $("copied").textContent = $("copy").dataset.done;
    } catch {
      $("copied").textContent = $("copy").dataset.refused;
      Object.assign($("row"), { value: text, hidden: false }).select();
    }
  });

  refresh();
})();
