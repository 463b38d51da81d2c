// The reader's screen. A round stays in its tab, across reloads, until the log has it.
// A finished one is also kept as a cookie: only those reach a restarted studio, on its new port.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const words = $("table").dataset;
  // A round is { card, clues }, and has `sent` once it is finished.
  // `past` has the rounds that Undo can bring back, whether saved or dropped.
  const state = JSON.parse(sessionStorage.getItem("reader")) ?? { round: null, past: [], seen: [] };
  const MOST_UNDONE = 20;
  const KEPT_SECONDS = 7 * 24 * 3600;
  let steps = Promise.resolve();
  let recovered = false;

  const keep = () => sessionStorage.setItem("reader", JSON.stringify(state));
  const slotOf = (number) => state.round.card.slots.find((slot) => slot.number === number);
  const textOf = (slot) => (slot.kind === "question" ? `? ${words.question}` : slot.text);
  const filled = (text, fields) => text.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
  const tell = (text, fields) => ($("news").textContent = filled(text, fields));

  const prefix = () => `balance-round-${state.log}-`;

  function hold(sent, seconds) {
    const value = encodeURIComponent(JSON.stringify(sent));
    document.cookie = `${prefix()}${sent.id}=${value}; Path=/reader; Max-Age=${seconds}; SameSite=Strict`;
  }

  // One after another, so that a quick Undo waits for the round that it undoes.
  function step(action) {
    steps = steps.then(action).catch(console.error).then(draw);
  }

  // A number that was typed without Enter was called before whatever is done next.
  function afterTyped(action) {
    const typed = takeTyped();
    step(() => (!typed || call(typed)) && action());
  }

  function takeTyped() {
    const typed = $("number").value.trim();
    $("number").value = "";
    return typed;
  }

  function make(tag, properties) {
    return Object.assign(document.createElement(tag), properties);
  }

  // Buttons are kept: one that is replaced under a finger loses the tap.
  function buttons(parent, wanted) {
    if (parent.children.length !== wanted.length) {
      parent.replaceChildren(...wanted.map(() => make("button")));
    }
    wanted.forEach(({ label, ...properties }, at) => {
      const button = Object.assign(parent.children[at], properties);
      if (button.textContent !== label) button.textContent = label;
    });
  }

  function mayCall(number) {
    const { card, clues, sent } = state.round;
    const free = card.slots.map((slot) => slot.number).filter((each) => !clues.includes(each));
    return !sent && (card.printed ? free[0] === number : free.includes(number));
  }

  function maySolve(guesser, kinds) {
    if (!kinds.length || kinds.at(-1) === "action") return false;
    const onTurn = ((kinds.length - 1) % state.guessers) + 1;
    return kinds.includes("question") || guesser === onTurn; // a "?" slot hides whose turn it is
  }

  function draw() {
    state.typed = $("number").value.trim();
    keep();
    $("table").hidden = !state.round;
    $("waiting").hidden = Boolean(state.round || $("trouble").textContent);
    $("unsaved").hidden = !state.round?.sent;
    if (!state.round) return;
    const { card, clues, sent } = state.round;
    const last = slotOf(clues.at(-1));
    const coming = mayCall(Number(state.typed)) ? [Number(state.typed)] : [];
    const kinds = [...clues, ...coming].map((number) => slotOf(number).kind);
    $("guessers").value = state.guessers;
    $("answer").textContent = card.answer;
    $("category").textContent = card.category;
    $("clue").textContent = last ? `${last.number}: ${textOf(last)}` : words.start;
    buttons(
      $("slots"),
      card.slots.map(({ number }) => ({
        id: `slot-${number}`,
        label: String(number),
        className: clues.includes(number) ? "called" : "",
        ariaDisabled: String(!mayCall(number)), // it keeps the focus
        onclick: () => afterTyped(() => mayCall(number) && call(number)),
      })),
    );
    buttons(
      $("solvers"),
      Array.from({ length: state.guessers }, (_, at) => ({
        id: `solver-${at + 1}`,
        label: filled(words.guesser, { number: at + 1 }),
        className: maySolve(at + 1, kinds) ? "primary" : "",
        disabled: Boolean(sent) || !maySolve(at + 1, kinds),
        onclick: () => afterTyped(() => finish({ solved: true, solver: at + 1 })),
      })),
    );
    $("heard").replaceChildren(
      ...clues.map((number) => make("li", { value: number, textContent: textOf(slotOf(number)) })),
    );
    $("stolen").disabled = Boolean(sent) || state.guessers < 2 || kinds.at(-1) !== "clue";
    $("unsolved").disabled = Boolean(sent) || !kinds.length;
    $("skip").disabled = Boolean(sent);
    $("undo").disabled = !state.typed && !last && !state.past.length;
  }

  // Faults come as ready HTML.
  function parsed(answer) {
    if (answer) $("trouble").innerHTML = answer.ok ? "" : answer.text;
    return answer?.ok ? JSON.parse(answer.text) : null;
  }

  async function write(method, round) {
    try {
      const response = await fetch("/reader/round", { method, body: JSON.stringify(round) });
      if (response.status === 403) return null;
      if (response.ok) hold(round, 0);
      return parsed({ ok: response.ok, text: await response.text() });
    } catch {
      return null;
    }
  }

  // Rounds of a tab that was closed, or of a studio that was stopped.
  async function recover() {
    recovered = true;
    for (const cookie of document.cookie.split("; ").filter((each) => each.startsWith(prefix()))) {
      const sent = JSON.parse(decodeURIComponent(cookie.split("=")[1]));
      if (sent.id === state.round?.sent?.id) continue;
      const told = (await write("POST", sent)) ? words.found : words.refused;
      $("news").append(filled(told, sent), " ");
      state.seen.push(sent.card);
    }
  }

  const fetchCard = async (id) =>
    parsed(await studio.get("card", `/reader/card?${new URLSearchParams({ id })}`));

  // This table knows the answers that it has seen, so those come back last.
  async function deal() {
    const order = state.order ?? [];
    if (order.every((id) => state.seen.includes(id))) state.seen = state.seen.slice(1).slice(-1);
    const id = order.find((each) => !state.seen.includes(each)) ?? order[0];
    const card = id === undefined ? null : await fetchCard(id);
    state.round = card && { card, clues: [] };
  }

  function call(number) {
    if (!state.round || state.round.sent) return false;
    const free = mayCall(Number(number));
    if (free) state.round.clues.push(Number(number));
    tell(free ? "" : words.unfree, { number });
    return free;
  }

  async function finish(outcome) {
    const round = state.round;
    if (!round?.clues.length || round.sent) return;
    round.sent = {
      id: `r${crypto.randomUUID().replaceAll("-", "").slice(0, 12)}`,
      card: round.card.id,
      guessers: state.guessers,
      clues: round.clues,
      heard: round.clues.map((number) => slotOf(number).digest),
      ...outcome,
    };
    keep();
    hold(round.sent, KEPT_SECONDS);
    await send();
  }

  async function send() {
    const round = state.round;
    if (!round?.sent || !(await write("POST", round.sent))) return;
    await next(words.saved);
  }

  async function next(news) {
    const { card } = state.round;
    tell(news, { card: card.answer });
    state.past = [...state.past, { ...state.round, guessers: state.guessers }].slice(-MOST_UNDONE);
    state.seen.push(card.id);
    state.round = null;
    keep();
    await deal();
  }

  async function undo() {
    const round = state.round?.clues.length ? state.round : state.past.at(-1);
    if (!round) return;
    const { card, clues, sent } = round;
    if (round === state.round && !sent) {
      return tell(words.uncalled, { card: card.answer, number: clues.pop() });
    }
    if (sent && !(await write("DELETE", { id: sent.id }))) return;
    if (round !== state.round) state.past.pop();
    state.guessers = (sent ?? round).guessers;
    state.seen = state.seen.filter((id) => id !== card.id);
    state.round = { card, clues };
    tell(sent ? words.undone : words.back, { card: card.answer });
  }

  async function refresh() {
    $("verdicts").classList.add("stale");
    const answer = await studio.get("verdicts", "/reader/verdicts");
    if (!answer) return;
    step(async () => {
      const found = state.round?.sent && answer.ok ? JSON.parse(answer.text) : parsed(answer);
      if (!found) return;
      Object.assign(state, { order: found.order, log: found.log });
      $("verdicts").innerHTML = found.html;
      $("verdicts").classList.remove("stale");
      if (!recovered) await recover();
      if (!state.round?.sent) await follow();
    });
  }

  // The card follows the deck's edits and the language, but for the slots already heard.
  async function follow() {
    const round = state.round;
    const card = round && (await fetchCard(round.card.id));
    if (!card) return round?.clues.length || deal();
    const unheard = card.slots.filter((slot) => !round.clues.includes(slot.number));
    const slots = [...round.clues.map(slotOf), ...unheard].sort((a, b) => a.number - b.number);
    round.card = { ...card, slots };
  }

  $("stolen").onclick = () => afterTyped(() => finish({ solved: true, stolen: true }));
  $("unsolved").onclick = () => afterTyped(() => finish({ solved: false }));
  $("undo").onclick = () => step(takeTyped() ? () => tell("") : undo);
  $("skip").onclick = () => afterTyped(() => state.round && !state.round.sent && next(words.dropped));
  $("number").oninput = draw;
  $("retry").onclick = () => step(send);
  $("guessers").onchange = () => {
    state.guessers = Number($("guessers").value);
    draw();
  };
  $("call").onsubmit = (event) => {
    event.preventDefault();
    afterTyped(() => {});
  };
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (!state.round || event.target === $("guessers")) return;
    if (/^\d$/.test(event.key)) return $("number").focus();
    if (!/^[a-z]$/i.test(event.key)) return;
    event.preventDefault();
    const key = event.key.toLowerCase();
    if (key !== "s") return document.querySelector(`[data-key="${key}"]`)?.click();
    const able = $("solvers").querySelectorAll(":enabled");
    if (able.length === 1) able[0].click();
    else able[0]?.focus();
  });
  document.addEventListener("saved", refresh); // of the deck, or of a round

  state.guessers ??= Number($("guessers").value);
  $("number").value = state.typed ?? "";
  step(send);
  refresh();
})();
