"use strict";
const quiz = JSON.parse(atob(document.body.dataset.quiz));
const $ = (id) => document.getElementById(id);
const say = (word, fields) => quiz.words[word].replace(/\{(\w+)\}/g, (_, name) => fields[name]);

// Judging a guess

function wordsOf(text) {
  const plain = text.toLowerCase().replace(/ß/g, "ss").normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  const words = plain.match(/[\p{L}\p{M}\p{N}+#]+/gu) || [plain.trim()];
  return words.length > 1 && quiz.articles.includes(words[0]) ? words.slice(1) : words;
}

// Letters added, dropped, changed or swapped.
function distance(one, other) {
  const rows = [];
  for (let i = 0; i <= one.length; i++) {
    const row = (rows[i] = [i]);
    for (let j = 1; j <= other.length; j++) {
      row[j] = i ? Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, rows[i - 1][j - 1] + (one[i - 1] !== other[j - 1])) : j;
      if (i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1]) {
        row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
      }
    }
  }
  return rows[one.length][other.length];
}

// How many typos turn the name into the guess: Infinity if it is rather another word.
function typos(guess, name) {
  const [typed, meant] = [guess, name].map(wordsOf);
  const [one, other] = [typed.join(""), meant.join("")];
  if (one === other) return 0;
  // Apollo 11 and 13, Henry VII and VIII, vitamin C and D.
  const marks = (words) => words.filter((word) => /\d|^[ivx]+$|^.$/.test(word)).join();
  if (marks(typed) !== marks(meant) || one[0] !== other[0]) return Infinity;
  const count = distance(one, other);
  if (other.length >= 6) return count <= (other.length >= 12 ? 2 : 1) ? count : Infinity;
  // In a short word, a changed letter mostly makes another word: Iran and Iraq, Monet and Manet.
  const letters = (word) => [...word.replace(/(.)\1/g, "$1")].sort().join("");
  const slip = letters(one) === letters(other) || (other.length === 5 && one.length === 4);
  return other.length >= 4 && count === 1 && slip ? 1 : Infinity;
}

function isRight(guess, card) {
  const spelled = (name) => name.replace(/[äöü]/gi, (umlaut) => `${umlaut}e`);
  const nearest = (names) => Math.min(...names.flatMap((name) => [name, spelled(name)]).map((name) => typos(guess, name)));
  const own = nearest(card.names);
  return own === 0 || own < nearest(card.others);
}

// What the browser keeps. A round is kept by player and card, so a later quiz skips the cards seen.

const unkept = new Map();

function kept(key) {
  try {
    return unkept.get(key) ?? JSON.parse(localStorage.getItem(`balance-quiz ${key}`));
  } catch {
    return null;
  }
}

function keep(key, value) {
  try {
    localStorage.setItem(`balance-quiz ${key}`, JSON.stringify(value));
  } catch {
    unkept.set(key, value);
    $("forgets").hidden = false;
  }
}

const keyOf = (card) => `${card.key} ${kept("player").toLowerCase()}`;
const finished = (card) => Boolean(kept(keyOf(card))?.knew);

// `guesses` has an entry for each clue that is past, blank if there was no guess.
// `right` is the index of the one that solved it, or -1.
function newRound(card) {
  const clues = [...card.clues];
  for (let at = clues.length - 1; quiz.shuffled && at > 0; at--) {
    const other = Math.floor(Math.random() * (at + 1));
    [clues[at], clues[other]] = [clues[other], clues[at]];
  }
  // Consonants only, so that no spreadsheet takes the id for a number or a date.
  const id = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => "bcdfghjklmnpqrst"[byte % 16]);
  return { id: id.join(""), clues, guesses: [], right: -1, over: false, knew: "" };
}

// The log

// A friend's words must not become a formula in the designer's spreadsheet, or split a list.
const harmless = (text) => text.replace(/[;|\s]+/g, " ").replace(/^[=+\-@ ]+/, "").trim();

function logRow(card) {
  const { id, clues, guesses, right, knew } = kept(keyOf(card));
  const read = clues.slice(0, right + 1 || guesses.length);
  return {
    round_id: id,
    card: card.id,
    guessers: 1,
    clues: read.map((clue) => clue.number).join(" "),
    solved: right < 0 ? "no" : "yes",
    player: harmless(kept("player")),
    guesses: guesses.slice(0, right < 0 ? undefined : right).map(harmless).filter(Boolean).join("; "),
    knew,
    heard: read.map((clue) => clue.heard).join(" "),
  };
}

function save() {
  const rows = quiz.cards.filter(finished).map(logRow);
  const cell = (value) => (/[",;\r\n]/.test(value) ? `"${value.replace(/"/g, '""')}"` : value);
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  const text = lines.map((line) => `${line.map(cell).join(quiz.separator)}\r\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  link.download = `rounds-${wordsOf(rows[0].player).join("-")}-${rows[0].round_id.slice(0, 4)}.csv`;
  link.click();
}

// The page

let card, round;

function show() {
  const player = kept("player");
  card = player && quiz.cards.find((each) => !finished(each));
  round = card && kept(keyOf(card));
  if (card && !round) keep(keyOf(card), (round = newRound(card)));
  const screen = !player ? "welcome" : !card ? "done" : round.over ? "end" : "play";
  for (const id of ["welcome", "play", "end", "done"]) $(id).hidden = id !== screen;
  const count = player ? quiz.cards.filter(finished).length : 0;
  $("progress").textContent = card ? say("card", { at: count + 1, all: quiz.cards.length }) : "";
  $("footer").hidden = !player;
  $("saving").hidden = !count;
  $("save").textContent = say("save", { count });
  $("save").classList.toggle("chief", !card);
  if (screen === "play") showClue();
  if (screen === "end") showAnswer();
}

function showClue() {
  const at = round.guesses.length;
  const wrong = (guess) => (guess ? say("wrong", { guess }) : "");
  $("category").textContent = card.category;
  $("position").textContent = say("clue", { at: at + 1, all: round.clues.length });
  $("clue").textContent = round.clues[at].text;
  $("wrong").textContent = wrong(round.guesses[at - 1]);
  $("guess").value = round.draft ?? "";
  const item = (clue) => Object.assign(document.createElement("li"), { textContent: clue.text });
  $("earlier").replaceChildren(...round.clues.slice(0, at).map(item).reverse());
}

function showAnswer() {
  $("outcome").textContent = say(round.right < 0 ? "unsolved" : "solved");
  $("answer").textContent = card.answer;
  const options = round.guesses.flatMap((guess, at) => (guess ? [new Option(guess, at)] : []));
  $("judge").replaceChildren(new Option(say("none"), -1), ...options);
  $("judge").value = round.right;
  $("judging").hidden = !options.length;
  $("reveal").focus();
  // These take the place of "Next clue", where one tap too many would answer unseen.
  const wait = (disabled) => ($("yes").disabled = $("no").disabled = disabled);
  wait(true);
  setTimeout(wait, 500, false);
}

function change(fields) {
  keep(keyOf(card), Object.assign(round, fields));
  show();
}

// Whichever button was pressed, a guess that stands in the box counts.
function turn(givingUp) {
  const guess = $("guess").value.trim();
  const guesses = [...round.guesses, guess];
  const right = guess && isRight(guess, card) ? guesses.length - 1 : -1;
  change({ guesses, right, draft: "", over: givingUp || right >= 0 || guesses.length === round.clues.length });
}

function setPlayer(name) {
  keep("player", name);
  show();
}

document.addEventListener("submit", (event) => event.preventDefault());
$("welcome").onsubmit = () => setPlayer($("name").value.trim());
$("other").onclick = () => setPlayer("");
$("play").onsubmit = () => {
  $("guess").focus();
  if ($("guess").value.trim()) turn(false);
};
$("guess").oninput = () => keep(keyOf(card), Object.assign(round, { draft: $("guess").value }));
$("next").onclick = () => turn(false);
$("give-up").onclick = () => turn(true);
$("judge").onchange = () => change({ right: Number($("judge").value) });
$("yes").onclick = () => change({ knew: "yes" });
$("no").onclick = () => change({ knew: "no" });
$("save").onclick = save;
addEventListener("storage", show); // a second tab must not write an older round over this one
$("no-script").hidden = true;
show();
