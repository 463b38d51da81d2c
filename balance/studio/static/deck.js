// The deck's page. After a save it swaps the parts that differ, and keeps place, focus and filter.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const keyed = (key, within = document) => within.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const { fold } = clues;
  const alphabet = new Intl.Collator(document.documentElement.lang, { numeric: true });
  const asked = new URLSearchParams(location.search);
  const which = `?deck=${encodeURIComponent(asked.get("deck") ?? 0)}`;
  const [cards, filter] = [byId("cards"), byId("filter")];
  const sent = new Map(); // each part as the server last sent it
  let rows = []; // in the deck's order
  let sort = { by: asked.get("sort"), sign: asked.has("down") ? -1 : 1 };
  let saves = 0;
  let toastEnds;

  // The address holds filter and order, so they are still there on coming back from a card.
  function remember() {
    const address = new URL(location);
    const state = { filter: filter.value, sort: sort.by, down: sort.by && sort.sign < 0 && "1" };
    for (const [name, value] of Object.entries(state)) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    const focus = document.activeElement.dataset.key;
    history.replaceState({ page: scrollY, table: cards.scrollTop, focus }, "", address);
  }

  function order() {
    const headings = all("thead th", cards);
    const heading = headings.find((each) => each.textContent === sort.by);
    for (const each of headings) each.removeAttribute("aria-sort");
    let ordered = rows;
    if (heading) {
      heading.setAttribute("aria-sort", sort.sign > 0 ? "ascending" : "descending");
      const numeric = heading.matches(".number");
      const key = (row) => {
        const cell = row.cells[heading.cellIndex];
        return numeric ? cell.dataset.size : cell.textContent;
      };
      const compare = numeric ? (a, b) => a - b : alphabet.compare;
      ordered = rows.filter(key).sort((a, b) => sort.sign * compare(key(a), key(b)));
      ordered.push(...rows.filter((row) => !key(row)));
    }
    const body = cards.querySelector("tbody");
    if (all("tr[id]", body).some((row, at) => ordered[at] !== row)) body.append(...ordered);
    sift();
  }

  function sift() {
    const words = filter.value.trim();
    const wanted = fold(words).split(/\s+/).filter(Boolean);
    const text = (row) => [row.dataset.words, ...[...row.cells].map((cell) => cell.textContent)];
    const out = new Set();
    for (const drawn of all("tr.clues", cards)) drawn.remove();
    for (const row of rows) {
      const own = words && fold(text(row).join(" "));
      const rest = wanted.filter((word) => !own.includes(word));
      const found = clues.holding(row, rest.length ? rest : wanted);
      row.hidden = rest.length > 0 && !found.length;
      clues.drawBelow(row, found);
      if (row.hidden) out.add(row.id.replace("card-", "dot "));
    }
    for (const dot of all("#plot a")) dot.classList.toggle("filtered", out.has(dot.dataset.key));
    const fields = { words, shown: rows.length - out.size, all: rows.length };
    const form = words && byId("matches").dataset.text;
    byId("matches").textContent = form.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
    for (const group of all("[data-rove]")) {
      const links = reachable(group);
      makeStop(links.find((link) => link.tabIndex === 0) ?? links[0]);
    }
  }

  // The table and each plot are one stop for Tab, and the arrow keys move within them.
  const reachable = (group) => all("a", group).filter((link) => !link.closest("tr[hidden]"));

  function makeStop(link) {
    const group = link?.closest("[data-rove]");
    if (!group) return;
    for (const other of all('a[tabindex="0"]', group)) other.tabIndex = -1;
    link.tabIndex = 0;
  }

  document.addEventListener("keydown", (event) => {
    const group = event.target.closest("[data-rove]");
    if (!group || event.altKey || event.metaKey) return;
    const links = reachable(group);
    const at = links.indexOf(event.target);
    const [back, on] = [at - 1, at + 1];
    const to = { ArrowUp: back, ArrowLeft: back, ArrowDown: on, ArrowRight: on, Home: 0, End: links.length - 1 };
    if (!(event.key in to)) return;
    event.preventDefault();
    links[to[event.key]]?.focus();
  });

  function readOut({ target }) {
    const dot = target.closest?.("#plot a");
    for (const each of all(".readout")) {
      each.textContent = each.closest("figure").contains(dot) ? dot.getAttribute("aria-label") : "";
    }
  }

  document.addEventListener("pointerover", readOut);
  document.addEventListener("focusin", (event) => {
    makeStop(event.target);
    readOut(event);
  });

  // What is at the top of a view stays there, however the things above it grow or shrink.
  function anchor(elements, top, find) {
    const seen = elements.find((each) => each.getBoundingClientRect().bottom > top);
    const was = seen?.getBoundingClientRect().top;
    return () => {
      const now = seen && find(seen);
      return now && !now.hidden ? now.getBoundingClientRect().top - was : 0;
    };
  }

  function keepingPlace(change) {
    const focus = document.activeElement;
    const open = all("details[open] > summary").map((each) => each.dataset.key);
    const frame = cards.getBoundingClientRect().top;
    const inTable = anchor(cards.scrollTop ? all("tr[id]", cards) : [], frame, (row) => byId(row.id));
    const blocks = scrollY ? all("#live > *, #deck > section") : [];
    const inPage = anchor(blocks, innerHeight / 3, (block) => block);
    change();
    for (const key of open) keyed(key)?.parentElement.setAttribute("open", "");
    scrollBy(0, inPage());
    const moved = inTable();
    if (moved) cards.scrollTop += moved - (cards.getBoundingClientRect().top - frame);
    if (!focus.isConnected && focus.dataset.key) {
      (keyed(focus.dataset.key) ?? filter).focus({ preventScroll: true });
    }
  }

  function fill(text) {
    const template = document.createElement("template");
    template.innerHTML = text;
    for (const part of [...template.content.children]) {
      const [name, source] = [part.dataset.part, part.innerHTML];
      if (sent.get(name) === source) continue;
      sent.set(name, source);
      document.querySelector(`[data-part="${name}"]`).replaceChildren(...part.childNodes);
      if (name === "cards") rows = all("tbody tr", cards);
      if (name === "clues") clues.read();
    }
    order();
    document.title = `${document.querySelector("h1").textContent} · balance`;
    byId("deck").hidden = false;
  }

  // For one who has scrolled past the news.
  function toast() {
    const [box, idle] = [byId("toast"), document.querySelector("#changes > .lead")];
    const news = [...all(".subtitle b"), ...(idle ? [idle] : all("#changes .lead"))];
    box.textContent = news.slice(0, 3).map((each) => each.textContent).join("\n");
    box.hidden = !news.length || byId("changes").getBoundingClientRect().top > 40;
    clearTimeout(toastEnds);
    toastEnds = setTimeout(() => (box.hidden = true), 8000);
  }

  function returnToPlace({ page, table, focus }) {
    scrollTo(0, page);
    cards.scrollTop = table;
    if (focus) keyed(focus)?.focus({ preventScroll: true });
  }

  async function refresh() {
    const save = ++saves;
    for (const id of ["live", "games"]) byId(id).classList.add("stale");
    const [answer, chosen] = await Promise.all([studio.get("deck", `/deck${which}`), studio.get("chosen", "/chosen")]);
    if (!answer) return;
    const first = byId("deck").hidden;
    keepingPlace(() => {
      byId("reading").hidden = true;
      byId("playing").hidden = !answer.ok;
      byId("refusal").innerHTML = "";
      byId("trouble").innerHTML = answer.ok ? "" : answer.text;
      byId("chosen").innerHTML = chosen?.ok ? chosen.text : "";
      if (answer.ok) fill(answer.text);
    });
    if (!answer.ok) return;
    byId("live").classList.remove("stale");
    if (!first) toast();
    else if (history.state) returnToPlace(history.state);

    const games = await studio.get("games", `/games${which}`);
    if (!games || save !== saves) return;
    keepingPlace(() => {
      byId("games").innerHTML = games.text;
      const counted = byId("headline-with-games");
      if (counted) byId("headline")?.replaceChildren(counted.content);
    });
    byId("games").classList.remove("stale");
    byId("playing").hidden = true;
  }

  // A file takes seconds to make and may be refused, and a plain link would show neither.
  async function take(link) {
    const making = byId("making");
    if (link.matches(".stale")) return;
    link.classList.add("stale");
    making.textContent = making.dataset.text;
    byId("refusal").innerHTML = "";
    try {
      const response = await fetch(link.href);
      const name = response.headers.get("Content-Disposition")?.split("''")[1];
      if (name) {
        const href = URL.createObjectURL(await response.blob());
        Object.assign(document.createElement("a"), { href, download: decodeURIComponent(name) }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      } else if (response.status !== 403) byId("refusal").innerHTML = await response.text();
    } catch {
      // The studio has stopped, which the page says.
    }
    link.classList.remove("stale");
    if (!document.querySelector(".downloads .stale")) making.textContent = "";
  }

  document.addEventListener("click", (event) => {
    const heading = event.target.closest("#cards thead th");
    const link = event.target.closest("main a");
    if (heading) {
      const by = heading.textContent;
      sort = sort.by !== by ? { by, sign: 1 } : { by: sort.sign > 0 ? by : null, sign: -1 };
      order();
    } else if (link?.matches("[download]")) {
      event.preventDefault();
      take(link);
    } else if (link?.matches('[href^="#"]')) {
      event.preventDefault();
      const row = byId(decodeURIComponent(link.hash.slice(1)));
      if (row.hidden) filter.value = "";
      clues.toggle(row, row.contains(link) ? undefined : true);
      sift();
      row.querySelector("a").focus({ focusVisible: true });
    }
    if (heading || link) remember();
  });
  filter.addEventListener("input", () => {
    sift();
    remember();
  });
  addEventListener("beforeunload", remember);
  document.addEventListener("saved", refresh);
  history.scrollRestoration = "manual";
  filter.value = asked.get("filter") ?? "";
  refresh();
})();
