// Puts a goal together from parts. It only fills in the card's fields; the card page does the rest.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const [builder, fields] = [$("builder"), $("card").elements];
  const rows = () => [...builder.querySelectorAll("[data-part]")];
  let typed = ""; // the goal that the parts are added to
  let written = null; // the goal as it was last seen or written here
  let changed = {}; // for each field that a part needed changed: what it `was`, and is `now`

  const picked = (row) => ({
    part: row.dataset.part,
    blanks: Object.fromEntries([...row.querySelectorAll("input")].map((box) => [box.dataset.blank, box.value])),
    join: row.querySelector("select")?.value ?? "and",
    loses: row.parentNode.id === "loses",
  });

  // A goal that came from elsewhere takes the place of the parts, and is kept whole.
  function follow() {
    if (!builder.open || !$("typed") || fields.goal.value === written) return false;
    typed = written = fields.goal.value;
    changed = {};
    for (const row of rows()) row.remove();
    build(false);
    return true;
  }

  function showRows() {
    $("typed").hidden = !typed.trim();
    $("typed").querySelector("code").textContent = typed;
    $("mixed").hidden = true;
    for (const list of ["wins", "loses"]) {
      const joins = [...$(list).querySelectorAll("select")];
      const first = list === "wins" ? !typed.trim() : !/\bunless\b/i.test(typed);
      for (const join of joins) join.hidden = first && join === joins[0];
      const used = joins.filter((join) => !join.hidden).map((join) => join.value);
      if (used.includes("and") && used.includes("or")) $("mixed").hidden = false;
    }
  }

  async function build(write = true) {
    showRows();
    const own = {}; // the fields as the designer left them
    for (const name of ["dice", "rolls", "players"]) {
      own[name] = changed[name]?.now === fields[name].value ? changed[name].was : fields[name].value;
    }
    const before = Object.keys(own).map((name) => fields[name].value).join();
    const asked = new URLSearchParams({ ...own, typed, rows: JSON.stringify(rows().map(picked)) });
    const answer = await studio.get("builder", `/builder/goal?${asked}`);
    if (!answer?.ok || follow()) return;
    if (before !== Object.keys(own).map((name) => fields[name].value).join()) return build(write);
    const { faulty, goal, needed, note, unfit, then } = JSON.parse(answer.text);
    Object.assign($("built"), { textContent: note, className: faulty ? "message" : "aside" });
    for (const part of builder.querySelectorAll(".menu button")) part.disabled = unfit.includes(part.value);
    rows().forEach((row, at) => row.querySelector("[value=then]")?.toggleAttribute("disabled", !then[at]));
    if (!write || goal === undefined) return;
    changed = {};
    for (const [name, was] of Object.entries(own)) {
      fields[name].value = needed[name] ?? was;
      if (name in needed) changed[name] = { was, now: needed[name] };
    }
    written = fields.goal.value = goal;
    fields.goal.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function add(part, menu) {
    follow();
    const row = $(`part-${part}`).content.firstElementChild.cloneNode(true);
    if (menu.dataset.list === "loses") {
      row.querySelector("[value=then]").remove();
      row.querySelector("select").value = "or";
    }
    $(menu.dataset.list).append(row);
    menu.hidePopover();
    build();
    row.querySelector("select:not([hidden]), input")?.focus();
  }

  function remove(row) {
    if (follow()) return;
    (row.closest(".picks") ?? builder).querySelector("[popovertarget]").focus();
    if (row.id === "typed") typed = "";
    else row.remove();
    build();
  }

  builder.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.matches(".remove")) remove(button.parentNode);
    else if (button?.closest(".menu")) add(button.value, button.closest(".menu"));
  });
  builder.addEventListener("input", () => {
    if (!follow()) build();
  });
  builder.addEventListener("toggle", async () => {
    if (builder.open && !$("typed")) {
      const answer = await studio.get("parts", "/builder/parts");
      if (answer?.ok) $("parts").innerHTML = answer.text;
    }
    follow();
  });
  $("card").addEventListener("edited", follow); // by typing, a recipe, a save or Back
})();
