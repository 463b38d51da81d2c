// What every page shares: word of each save, and requests of which only the newest counts.
"use strict";

const studio = (() => {
  const asking = new Map();
  let version = Number(document.body.dataset.version);
  let events;

  function showStopped(stopped) {
    document.getElementById("stopped").hidden = !stopped;
    document.body.classList.toggle("stopped", stopped);
  }

  // A browser has six connections to a server, so only pages in view hold one.
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/events");
    events.onerror = () => showStopped(true);
    events.onmessage = ({ data }) => {
      showStopped(false);
      if (Number(data) === version) return;
      version = Number(data);
      if (document.querySelector("[data-reload-on-save]")) location.reload();
      document.dispatchEvent(new CustomEvent("saved", { detail: { version } }));
    };
  }

  // Gives null if overtaken in its slot. To abort a request cancels the work behind it.
  async function get(slot, address) {
    asking.get(slot)?.abort();
    const control = new AbortController();
    asking.set(slot, control);
    try {
      const response = await fetch(address, { signal: control.signal });
      const text = await response.text();
      if (control.signal.aborted || [204, 403].includes(response.status)) return null;
      return { ok: response.ok, text };
    } catch {
      return null;
    }
  }

  // Where the browser refuses its clipboard, the text is left selected in a field.
  async function copy(button) {
    const { copied, copyByHand } = document.body.dataset;
    document.querySelector(".copy-note")?.remove();
    const note = Object.assign(document.createElement("label"), { className: "copy-note" });
    try {
      await navigator.clipboard.writeText(button.dataset.copy);
      const spoken = document.getElementById("spoken");
      spoken.textContent = note.textContent = copied;
      setTimeout(() => (spoken.textContent = ""), 1000); // it would outlast the lines that it is about
      button.after(note);
    } catch {
      const field = Object.assign(document.createElement("textarea"), { readOnly: true });
      field.value = button.dataset.copy;
      note.append(copyByHand, field);
      button.after(note);
      field.focus();
      field.select();
    }
  }

  // It counts as a save. Only the deck's page shows the lines that keep a choice.
  async function choose(button) {
    const body = button.dataset.choose || button.parentElement.querySelector("select").value;
    const elsewhere = location.pathname !== "/";
    if (elsewhere) events.close();
    await fetch("/choose", { method: "POST", body }).catch(() => showStopped(true));
    if (elsewhere) location.assign("/");
  }

  document.addEventListener("click", ({ target }) => {
    if (target.matches("button[data-choose]")) choose(target);
    const button = target.closest("button[data-copy]");
    if (button) copy(button);
  });
  document.getElementById("language").addEventListener("click", (event) => {
    const address = new URL(location);
    address.searchParams.set("lang", event.currentTarget.lang);
    event.currentTarget.href = address;
  });
  document.addEventListener("visibilitychange", listen);
  // Firefox reports leaving a page as a broken connection.
  addEventListener("beforeunload", () => {
    events?.close();
    setTimeout(listen, 1000); // it was only a download
  });
  listen();
  return { get };
})();
