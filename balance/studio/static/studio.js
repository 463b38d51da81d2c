// What every page shares: word of each save, and requests of which only the newest counts.
"use strict";

const studio = (() => {
  const RETRY = 500; // ms between attempts to connect
  const TRIES = 3; // one failure may be the browser's own doing: Ctrl+S, a download, sleep
  const PATIENCE = 5000; // ms
  const asking = new Map();
  const waiting = []; // for the studio's next word
  let version = Number(document.body.dataset.version);
  let events;
  let failures = 0;
  let leaving = false;

  function showStopped(stopped) {
    document.getElementById("stopped").hidden = !stopped;
    document.body.classList.toggle("stopped", stopped);
  }

  // A browser has six connections to a server, so only pages in view hold one.
  function listen() {
    events?.close();
    if (document.hidden || leaving) return;
    events = new EventSource("/events");
    events.onerror = () => {
      events.close();
      if (++failures < TRIES) return;
      showStopped(true);
      version = null; // a studio that is started again counts its saves anew
      for (const tell of waiting.splice(0)) tell(false);
    };
    events.onmessage = ({ data }) => {
      failures = 0;
      showStopped(false);
      for (const tell of waiting.splice(0)) tell(true);
      if (Number(data) === version) return;
      version = Number(data);
      if (document.querySelector("[data-reload-on-save]")) location.reload();
      document.dispatchEvent(new CustomEvent("saved", { detail: { version } }));
    };
  }

  // Connects anew, which brings word of any save so far. Gives whether the studio answered.
  function catchUp() {
    return new Promise((tell) => {
      waiting.push(tell);
      setTimeout(tell, PATIENCE, false);
      listen();
    });
  }

  // Gives null if overtaken in its slot. To abort a request cancels the work behind it.
  async function get(slot, address, again = true) {
    asking.get(slot)?.abort();
    const control = new AbortController();
    asking.set(slot, control);
    try {
      const response = await fetch(address, { signal: control.signal });
      const text = await response.text();
      if (control.signal.aborted || [204, 403].includes(response.status)) return null;
      return { ok: response.ok, text };
    } catch {
      // Whatever breaks off the events breaks off requests too.
      const wanted = again && !control.signal.aborted && (await catchUp());
      return wanted && !control.signal.aborted ? get(slot, address, false) : null;
    }
  }

  // Cells from before the latest save would undo it when pasted.
  async function isCurrent(button) {
    const [seen, refused] = [version, document.getElementById("refused")];
    refused.hidden = true;
    const answered = await catchUp();
    const current = answered && version === seen && button.isConnected && !button.closest(".stale");
    refused.textContent = answered ? refused.dataset.saved : refused.dataset.silent;
    refused.hidden = current;
    return current;
  }

  // Where the browser refuses its clipboard, the text is left selected in a field.
  async function copy(button) {
    const { copied, copyByHand } = document.body.dataset;
    document.querySelector(".copy-note")?.remove();
    if (!(await isCurrent(button))) return;
    button.dispatchEvent(new Event("copying", { bubbles: true }));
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
    leaving = elsewhere;
    if (leaving) events.close();
    await fetch("/choose", { method: "POST", body }).catch(listen);
    if (elsewhere) location.assign("/");
  }

  document.addEventListener("click", ({ target }) => {
    if (target.matches("button[data-choose]")) choose(target);
    const button = target.closest("button[data-copy]");
    if (button) copy(button);
    if (target.dataset.key === "tab /card") target.search = sessionStorage.card || target.search;
  });
  document.getElementById("language").addEventListener("click", (event) => {
    const address = new URL(location);
    address.searchParams.set("lang", event.currentTarget.lang);
    event.currentTarget.href = address;
  });
  document.addEventListener("visibilitychange", listen);
  addEventListener("focus", listen);
  addEventListener("pagehide", () => (leaving = false));
  setInterval(() => events?.readyState === EventSource.CLOSED && listen(), RETRY);
  listen();
  return { get };
})();
