/** A puzzle's page. The server judges each move and gives the rival's answer. */

import { createBanner } from "../board/banner.js";
import { comboName } from "../board/combos.js";
import { createHolding } from "../board/holding.js";
import { isAmong } from "../board/picking.js";
import { howToFollow, whyNot } from "../board/why_not.js";
import { post } from "../site/api.js";
import { find, make, onClick, readJson, say, write } from "../site/dom.js";
import { attempt, beSomeone } from "../tables/actions.js";
import { bindInvitation } from "../tables/invitation.js";
import { allowSounds, sound } from "../tables/sounds.js";
import { createOpenEnding } from "./open_ending.js";
import { wait } from "./pace.js";
import { createRecord } from "./puzzle_record.js";

const [REPLY_MS, SHOWN_MS] = [550, 900];

/**
 * @typedef {{legal: string[][], barred: string[][], follow: Follow | null}} Choices
 * @typedef {"playing" | "waiting" | "showing" | "solved" | "failed" | "shown"} Phase
 * @typedef {{attempt: import("./puzzle_record.js").Attempt | null, ideas: {name: string}[], why: string | null}} Told
 */

const { puzzle, rules, ...setup } = readJson("#setup");
const [table, path] = [find("#table"), `puzzles/${puzzle.id}/`];
const board = createOpenEnding(table, puzzle, rules);
const record = createRecord({ ...setup, result: puzzle.result, rated: puzzle.rating !== null });
const banner = createBanner(find("#flash"));
const holding = createHolding(find("#hand"), { rules, play, say, changed, shortcuts: { p: pass, h: hint } });

/** @type {{line: string[][], choices: Choices}} the last position at which the player had a choice, and was winning */
let safe = { line: [], choices: puzzle };
/** @type {{phase: Phase, line: string[][], words: string}} each change is a new object, by which a late step knows to stop */
let now = { phase: "playing", line: [], words: "" };

/** @param {Partial<typeof now>} changes */
function set(changes) {
  const grown = (changes.line?.length ?? 0) > now.line.length;
  now = { ...now, words: "", ...changes };
  if (grown) sound(now.line[now.line.length - 1].length ? "play" : "pass", now.line[now.line.length - 1].length);
  if (grown) say(board.describe(now.line));
  const { hand, top } = board.after(now.line);
  const toMove = now.phase === "playing";
  holding.take({
    deal: puzzle.id,
    cards: hand,
    legal: toMove ? safe.choices.legal : [],
    following: top !== null,
    toMove,
    turn: now,
  });
  draw();
  return now;
}

/** @param {boolean} picked */
function changed(picked) {
  if (picked && now.phase === "playing") now.words = "";
  draw();
}

function advice() {
  const [{ top }, picked, { follow, barred }] = [board.after(now.line), [...holding.selected], safe.choices];
  if (now.words || now.phase !== "playing") return now.words;
  if (canPlay()) return `${comboName(picked, rules)} ✓`;
  if (picked.length) return whyNot(picked, { top, follow, barred }, rules);
  if (top) return follow ? howToFollow(top, follow, rules) : gettext("Your turn. Beat it or pass.");
  return now.line.length
    ? gettext("Good so far. Your lead.")
    : gettext("Your lead. Go out first, whatever your rival does.");
}

function draw() {
  const isOver = !["playing", "waiting"].includes(now.phase);
  board.draw(now.line, record.rating());
  holding.draw();
  table.dataset.phase = now.phase;
  table.classList.toggle("my-turn", now.phase === "playing" || now.phase === "solved");
  write(find("#advice"), advice());
  write(find("#order"), holding.orderName());
  [find("#moves").hidden, find("#after").hidden, find("#ideas").hidden] = [
    isOver,
    !isOver,
    !/solved|shown/.test(now.phase),
  ];
  find("#next").classList.toggle("primary", /solved|shown/.test(now.phase));
  find("#retry").classList.toggle("primary", /failed|showing/.test(now.phase));
  const enabled = {
    play: canPlay(),
    pass: canPass(),
    hint: now.phase === "playing",
    solution: /playing|failed/.test(now.phase),
  };
  for (const [id, on] of Object.entries(enabled)) find(`#${id}`).toggleAttribute("disabled", !on);
}

const canPlay = () => now.phase === "playing" && isAmong(safe.choices.legal, holding.selected);
const canPass = () => now.phase === "playing" && board.after(now.line).top !== null;

/** @param {string} route @param {string[][]} line of both seats */
async function ask(route, line) {
  await beSomeone();
  return post(`${path}${route}/`, { moves: line.filter((_, number) => number % 2 === 0) });
}

/** The cards go down at once, and come back if the server cannot be asked. @param {string[]} cards */
function move(cards) {
  attempt(table, async () => {
    try {
      for (let next = cards; await answered(next); next = []) await wait(SHOWN_MS);
    } catch (error) {
      set({ phase: "playing", line: safe.line });
      throw error;
    }
  });
}

/** @param {string[]} cards @returns {Promise<boolean>} whether the player's next move is a pass that is forced */
async function answered(cards) {
  const { line } = set({ phase: "waiting", line: [...now.line, cards] });
  const [answer] = await Promise.all([ask("moves", line), wait(board.after(line).hand.length ? REPLY_MS : 0)]);
  if (answer.status === "playing") {
    const [replied, isForced] = [[...line, answer.reply], !answer.legal.length];
    if (!isForced) safe = { line: replied, choices: answer };
    const words = isForced ? gettext("Nothing in your hand beats this. Passing…") : "";
    set({ phase: isForced ? "waiting" : "playing", line: replied, words });
    return isForced;
  }
  const note = record.take(answer.attempt);
  if (answer.status === "solved") {
    banner([{ kind: "out", words: gettext("Solved!"), note }]);
    sound("win");
    finish("solved", answer, `${gettext("Solved!")} ${note}`);
  } else {
    const words = [gettext("That loses. See how your rival wins."), note].join(" ");
    playOut(answer.refutation, words).then((ended) => ended && finish("failed", null, words));
  }
  return false;
}

/** @param {string[][]} moves @param {string} words @returns {Promise<boolean>} false if the player did something else meanwhile */
async function playOut(moves, words) {
  let mine = set({ phase: "showing", words });
  for (const cards of moves) {
    await wait(SHOWN_MS);
    if (now !== mine) return false;
    mine = set({ line: [...now.line, cards], words });
  }
  return true;
}

/** @param {Phase} phase @param {Told | null} told @param {string} spoken */
function finish(phase, told, spoken) {
  find("#ideas").replaceChildren(...(told?.ideas ?? []).map(({ name }) => make("li", "badge", name)));
  set({
    phase,
    words: told ? (told.why ?? gettext("You go out first.")) : gettext("Your rival goes out first. Try again."),
  });
  say(spoken);
  find(told ? "#next" : "#retry").focus({ preventScroll: true });
}

function play() {
  const allowed = canPlay();
  if (allowed) move([...holding.selected]);
  return allowed;
}

function pass() {
  if (canPass()) move([]);
}

/** @param {(told: Told & {line: string[][]}) => void} use is called unless the player has moved on meanwhile */
function withSolution(use) {
  const asked = now;
  attempt(find("#solution"), async () => {
    const told = await ask("solution", safe.line);
    record.take(told.attempt);
    if (now === asked) use(told);
  });
}

/** At the start the idea comes first, and a second press gives the move. */
function hint() {
  if (now.phase !== "playing") return;
  withSolution(({ why, line: [cards] }) => {
    const isFirst = why && !now.line.length && !table.dataset.hinted;
    table.dataset.hinted = "true";
    holding.choose(isFirst ? [] : cards);
    if (isFirst) set({ words: why });
    else set({ words: cards.length ? "" : gettext("Pass here.") });
  });
}

onClick("#solution", () =>
  withSolution(async (told) => {
    set({ line: safe.line });
    if (await playOut(told.line, gettext("This is how to win it."))) finish("shown", told, "");
  }),
);
onClick("#retry", () => {
  // After a wrong move the player goes on from just before it.
  if (/solved|shown/.test(now.phase)) safe = { line: [], choices: puzzle };
  banner([]);
  set({ phase: "playing", line: safe.line });
  find("#hand .card[tabindex='0']").focus({ preventScroll: true });
});
onClick("#play", play);
onClick("#pass", pass);
onClick("#hint", hint);
onClick("#sort", holding.sort);
onClick(".mat", () => holding.choose([]));
allowSounds();
// So that a reload, and the address bar, mean this puzzle.
history.replaceState(null, "", `/${path}`);
bindInvitation(`${document.documentElement.lang === "vi" ? "/vi" : ""}/${path}`);
set({});
