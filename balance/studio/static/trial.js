// Tune and Rules. The address holds the changed fields, and an answer stands only while it fits
// both the form and the last save.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const [form, answer, working, stop] = ["choices", "answer", "working", "stop"].map(byId);
  let running = null; // the click whose answer is awaited

  function valueOf(field) {
    if (!field.querySelector("[type=checkbox]")) return field.querySelector("input, select").value;
    return [...field.querySelectorAll(":checked")].map((box) => box.value).join(", ");
  }

  function keepChoices() {
    const query = new URLSearchParams();
    for (const field of form.querySelectorAll("[data-field]")) {
      const changed = valueOf(field) !== field.dataset.now;
      field.classList.toggle("changed", changed);
      if (changed) query.set(field.dataset.field, valueOf(field));
    }
    history.replaceState(null, "", `?${query}`);
  }

  function outdate() {
    answer.inert = true;
    answer.classList.add("stale");
  }

  function showForm(fields) {
    const { id, selectionStart, selectionEnd } = document.activeElement;
    const open = form.querySelector("details")?.open;
    form.replaceChildren(fields);
    keepChoices();
    const more = form.querySelector("details");
    if (more) more.open = open || Boolean(more.querySelector(".changed"));
    if (id) byId(id)?.focus({ preventScroll: true });
    if (id && selectionStart != null) byId(id)?.setSelectionRange(selectionStart, selectionEnd);
  }

  function show(text, fills) {
    const parts = Object.assign(document.createElement("template"), { innerHTML: text }).content;
    const [fields, found] = ["fields", "answer"].map((id) => parts.getElementById(id));
    const faults = [...parts.querySelectorAll(".fault")];
    if (fields && (fills || fields.dataset.shape !== byId("fields")?.dataset.shape)) showForm(fields);
    for (const { id, textContent } of faults) {
      byId(id).textContent = textContent;
      form.querySelector(`[aria-describedby="${id}"]`)?.setAttribute("aria-invalid", Boolean(textContent));
    }
    answer.replaceChildren(...(found ?? parts).childNodes);
    answer.inert = false;
    answer.classList.remove("stale");
  }

  // Any request cancels the one before. Only the `button` of a click starts slow work.
  async function ask({ button, fills, saved } = {}) {
    const query = new URLSearchParams(location.search);
    query.delete("go");
    if (button) query.set("go", button.value);
    const lost = saved && answer.querySelector("h2");
    running = button ? { button, fills } : null;
    stop.hidden = !running;
    working.textContent = working.dataset.text;
    working.classList.add("busy");
    outdate();
    if (button) byId("progress").scrollIntoView({ block: "nearest" });
    const reply = await studio.get("trial", `${location.pathname}/parts?${query}`);
    if (!reply) return;
    running = null;
    if (document.activeElement === stop) byId("go").focus();
    stop.hidden = true;
    show(reply.text, fills);
    working.classList.remove("busy");
    working.textContent = lost && answer.querySelector(".waiting") ? working.dataset.saved : "";
    if (button) lead();
  }

  // To the first faulty field, or else to the answer.
  function lead() {
    const faulty = form.querySelector("[aria-invalid=true]");
    if (faulty?.closest("details")) faulty.closest("details").open = true;
    if (faulty) return faulty.focus();
    answer.focus({ preventScroll: true });
    const { top } = answer.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) answer.scrollIntoView();
  }

  form.addEventListener("input", ({ target }) => {
    const needed = byId(target.closest("[data-needs]")?.dataset.needs);
    if (target.checked && needed?.selectedIndex === 0) needed.selectedIndex = needed.length - 1;
    keepChoices();
    ask();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    ask({ button: event.submitter, fills: "fills" in event.submitter.dataset });
  });
  form.addEventListener("click", ({ target }) => {
    if (target.id !== "reset") return;
    const query = new URLSearchParams(location.search);
    for (const field of form.querySelectorAll(".setting")) query.delete(field.dataset.field);
    history.replaceState(null, "", `?${query}`);
    ask({ fills: true });
  });
  answer.addEventListener("click", ({ target }) => {
    if (target.id !== "download") return;
    const bytes = Uint8Array.from(atob(target.dataset.content), (each) => each.charCodeAt(0));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: target.dataset.name }).click();
  });
  stop.addEventListener("click", () => ask());
  document.addEventListener("saved", () => ask(running ?? { saved: true }));
  ask();
})();
