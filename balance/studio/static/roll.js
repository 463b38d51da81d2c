// Roll it: an attempt at the card in the form, which begins again when its rules change.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const table = $("table");
  let game = null;
  let pressed = false; // whether the last single click was on a button

  $("card").addEventListener("edited", ({ detail }) => {
    if (!game || game.rules === detail.rules) return;
    game = null;
    table.classList.add("stale");
  });
  $("card").addEventListener("solved", ({ detail }) => game || newGame(detail.rules, detail.asked));

  // The server keeps nothing of a game: the seed and the moves so far give all of it.
  function newGame(rules, asked) {
    game = { rules, asked, seed: crypto.getRandomValues(new Uint32Array(1))[0], moves: [] };
    return play([]);
  }

  async function play(moves, parting = 0) {
    const own = game;
    const asked = new URLSearchParams(own.asked);
    asked.set("seed", own.seed);
    asked.set("moves", moves.join(" "));
    asked.set("parting", parting);
    own.busy = true;
    const reply = await studio.get("roll", `/card/roll?${asked}`);
    const answer = reply && (reply.ok ? JSON.parse(reply.text) : { html: reply.text });
    own.busy = false;
    if (!answer || own !== game) return;
    const focused = table.contains(document.activeElement) && document.activeElement.name;
    Object.assign(own, { moves, rolls: answer.rolls });
    table.innerHTML = answer.html;
    table.classList.remove("stale");
    table.querySelector(".earlier")?.scrollTo({ top: 1e6 });
    if (!("rolls" in answer)) game = null; // the next change tries again
    if (focused) {
      const same = table.querySelector(`[name=${focused}]:not([type=hidden])`);
      (same ?? table.querySelector(".primary") ?? table.querySelector("button"))?.focus();
    }
    weigh();
  }

  function chosen() {
    const picked = new FormData(table);
    return game?.rolls?.[`${picked.getAll("kept").sort().join(" ")}|${picked.get("call") ?? ""}`];
  }

  function weigh() {
    if (!table.elements.roll) return;
    table.elements.roll.setAttribute("aria-disabled", !chosen());
    $("worth").textContent = chosen()?.[1] ?? table.dataset.refused;
  }

  // The answer to a click may come before the second click, which then hits the new table.
  table.addEventListener("click", (event) => {
    if (event.detail <= 1) pressed = Boolean(event.target.closest("button"));
    else if (pressed) event.preventDefault();
  });
  table.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    const onDie = event.target.type === "checkbox";
    if (onDie || event.repeat) event.preventDefault();
    if (onDie && !event.repeat) event.target.click();
  });
  table.addEventListener("change", ({ target }) => {
    if (target.name !== "parting") weigh();
    else if (game) play(game.moves, target.value);
  });
  table.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!game || game.busy || !event.submitter) return;
    const { name, value } = event.submitter;
    if (name === "roll" && chosen()) play([...game.moves, chosen()[0]]);
    if (name === "stop") play([...game.moves, value]);
    if (name === "again") {
      await newGame(game.rules, game.asked);
      if (chosen() && !table.elements.call) play([chosen()[0]]);
    }
    if (name === "best") {
      for (const box of table.querySelectorAll("[type=checkbox]")) box.checked = "best" in box.dataset;
      weigh();
    }
  });
})();
