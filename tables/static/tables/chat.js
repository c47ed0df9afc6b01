/** The chat's sheet and its bubbles. */

import { post } from "../site/api.js";
import { find, make, onClick, rebuild, toast, write } from "../site/dom.js";
import { prefers } from "../site/preferences.js";
import { closeSheet, isOpen } from "../site/sheets.js";
import { keep, recall } from "../site/storage.js";
import { fill } from "../site/words.js";
import { attempt } from "./actions.js";
import { say } from "./announce.js";
import { labelOf } from "./labels.js";
import { seatElement } from "./seats.js";
import { isMyTurn } from "./selection.js";

const BUBBLE_MS = 4000;
const LINES_KEPT = 50;
const MUTED_KEPT = 200;

const [dialog, list, input] = [find("#chat"), find("#chat-lines"), find("#chat-text", HTMLInputElement)];
const opener = find("#open-chat");
/** Quick phrases travel in English, and each page shows them in its own language. */
const phrases = new Map([...find("#phrases").querySelectorAll("button")].map((each) => [each.value, each.textContent]));
/** @type {Map<HTMLElement, number>} */
const bubbleTimers = new Map();
/** @type {Set<number>} */
const reported = new Set();
/** @type {Set<number>} a line that was shown stays after a mute, so that it can still be reported */
const seen = new Set();

/** @type {ChatLine[]} */
let lines = [];
/** @type {ChatLine[]} these may be newer than the history that follows them */
let sinceConnecting = [];
/** @type {string | null} what is in the box and on its way */
let sending = null;
let hasHistory = false;

/** For one table alone, so that a mute is never forgotten and left on for good. */
const mutes = () => recall("mutes", /** @type {{table: string, author: string, name: string}[]} */ ([]));
/** @param {State} state */
const mutedAt = ({ id }) => mutes().filter(({ table }) => table === id);
/** @param {State} state @param {ChatLine} line */
const speaker = (state, line) => line.name ?? state.seats[line.seat]?.name ?? "";
/** @param {State} state @param {ChatLine} line */
const authorOf = (state, line) => line.author ?? speaker(state, line);
/** @param {State} state @param {ChatLine} line */
const isMuted = (state, line) => mutedAt(state).some(({ author }) => author === authorOf(state, line));
/** @param {State} state @param {ChatLine} line */
const isMine = (state, line) => speaker(state, line) === state.seats[state.you?.seat ?? -1]?.name;
/** @param {State} state @param {ChatLine} line */
const isHeard = (state, line) => isMine(state, line) || (prefers("chat") && !isMuted(state, line));
/** @param {ChatLine} line */
const wordsOf = (line) => phrases.get(line.text) ?? line.text;

/** @param {Model} model @param {Send} send */
export function bindChat(model, send) {
  /** @param {string} text */
  function speak(text) {
    const sent = send({ type: "chat", text });
    if (!sent) toast(gettext("Reconnecting…"));
    return sent;
  }
  onClick("#phrases button", (button) => {
    speak(button.getAttribute("value") ?? "");
    closeSheet(dialog);
  });
  onClick("#open-chat", () => {
    opener.classList.remove("unread");
    // Once the sheet is open: a hidden list cannot scroll.
    requestAnimationFrame(showNewest);
  });
  // The box is cleared when the line comes back, so a refused one is not lost.
  find("#chat-form").addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim() && input.value !== sending && speak(input.value)) sending = input.value;
  });
  onClick("#chat [data-mute]", ({ dataset }) => {
    const mute = { table: model.state.id, author: dataset.mute, name: dataset.name };
    const others = mutes().filter(({ table, author }) => table !== mute.table || author !== mute.author);
    keep("mutes", others.length < mutes().length ? others : [...others, mute].slice(-MUTED_KEPT));
    drawChat(model);
    list.focus(); // the button has gone
  });
  onClick("#chat [data-report]", (button) =>
    attempt(button, async () => {
      const line = Number(button.dataset.report);
      await post(`tables/${model.state.id}/report/`, { line });
      reported.add(line);
      drawChat(model);
      toast(gettext("Staff will see this line."));
    }),
  );
}

/** The line was refused, so it may be sent again. */
export function lineRefused() {
  sending = null;
}

/** The lines so far, with any that were said while the connection was down. @param {State} state @param {ChatLine[]} all */
export function catchUp(state, all) {
  const missed = all.filter((line) => !lines.some(({ id }) => id === line.id));
  if (hasHistory) for (const line of missed) hear(state, line);
  lines = [...all, ...sinceConnecting.filter((line) => !all.some(({ id }) => id === line.id))].slice(-LINES_KEPT);
  [hasHistory, sending] = [true, null];
}

export function connectionOpened() {
  sinceConnecting = [];
}

/** @param {State} state @param {ChatLine} line */
export function hear(state, line) {
  if (lines.some(({ id }) => id === line.id)) return;
  lines = [...lines, line].slice(-LINES_KEPT);
  sinceConnecting = [...sinceConnecting, line].slice(-LINES_KEPT);
  const mine = isMine(state, line);
  if (mine && input.value === sending) input.value = "";
  if (mine) sending = null;
  if (!isHeard(state, line)) return;
  if (!mine && !isOpen(dialog)) opener.classList.add("unread");

  // The result's panel covers the seats.
  if (!find("#result").hidden && !isOpen(dialog)) return toast(`${labelOf(state, line.seat)}: ${wordsOf(line)}`);
  say(`${speaker(state, line)}: ${wordsOf(line)}`);
  const bubble = find(".bubble", HTMLElement, seatElement(state, line.seat));
  write(bubble, wordsOf(line));
  clearTimeout(bubbleTimers.get(bubble));
  bubbleTimers.set(bubble, setTimeout(write, BUBBLE_MS, bubble, ""));
}

/** @param {Model} model */
export function drawChat({ state }) {
  const [shown, muted] = [lines.filter((line) => seen.has(line.id) || isHeard(state, line)), mutedAt(state)];
  for (const line of shown) seen.add(line.id);
  const atNewest = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  if (rebuild(list, [shown, muted, [...reported]], () => shown.map((line) => row(state, line))) && atNewest)
    showNewest();
  const named = muted.map(({ author, name }) => {
    const latest = lines.filter((line) => line.author === author).pop();
    return { author, name: latest?.name ?? name };
  });
  rebuild(find("#muted"), named, () =>
    named.map(({ author, name }) => button(fill(gettext("Unmute %(name)s"), { name }), { mute: author })),
  );
}

/** The sheet covers the hand and the clock, so it tells of a turn. @param {State} state @param {number | null} seconds */
export function drawTurnInChat(state, seconds) {
  const notice = find("#chat-turn");
  notice.hidden = !isMyTurn(state);
  write(notice, fill(gettext("Your turn: %(seconds)s s. Back to the cards"), { seconds: seconds ?? 0 }));
}

function showNewest() {
  list.scrollTop = list.scrollHeight;
}

/** @param {State} state @param {ChatLine} line */
function row(state, line) {
  const name = speaker(state, line);
  const item = make("li", "", make("p", "grow", make("strong", "", `${name}: `), wordsOf(line)));
  if (isMine(state, line)) return item;
  const report = button(gettext("Report"), { report: String(line.id) });
  report.disabled = reported.has(line.id);
  if (!isMuted(state, line)) item.append(button(gettext("Mute"), { mute: authorOf(state, line), name }));
  item.append(report);
  return item;
}

/** @param {string} words @param {Record<string, string>} data */
function button(words, data) {
  const element = make("button", "button small", words);
  Object.assign(element.dataset, data);
  return element;
}
