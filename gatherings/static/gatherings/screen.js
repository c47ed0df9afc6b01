/** A gathering on a television. It only watches, and what does not fit takes turns on the screen. */

import { labels } from "../board/labels.js";
import { find, make, readJson, rebuild, write } from "../site/dom.js";
import { connect } from "../site/socket.js";
import { createWakeLock } from "../site/wake_lock.js";
import { fill, signedChips } from "../site/words.js";
import { withChanges } from "./changes.js";
import { duration } from "./duration.js";
import { portrait, ready, tonight } from "./names.js";
import { drawPodium } from "./podium.js";
import { createFragment, recordKey } from "./record.js";
import { watchTable } from "./screen_table.js";

const [ROWS, TABLES, TURN_MS] = [10, 4, 10_000];

/** @type {Gathering} */
let state = readJson("#gathering");
let [receivedAt, lost] = [performance.now(), false];
/** @type {Map<string, ReturnType<typeof watchTable>>} */
const watched = new Map();
const showRecord = createFragment(find("#record"));

const send = connect(`gatherings/${state.id}/?watch`, {
  message(/** @type {Gathering | GatheringChanges | {type: "pong" | "error"}} */ message) {
    if (message.type !== "state" && message.type !== "changes") return;
    const next = message.type === "state" ? message : withChanges(state, message);
    if (!next) return send.reopen();
    [state, receivedAt, lost] = [next, performance.now(), false];
    draw();
  },
  lost() {
    lost = true;
  },
});

/** @template Item @param {Item[]} items @param {number} size @returns {[Item[], string]} those on show, and the page */
function inTurn(items, size) {
  const pages = Math.ceil(items.length / size);
  const page = Math.floor(performance.now() / TURN_MS) % Math.max(1, pages);
  return [items.slice(page * size, (page + 1) * size), pages > 1 ? `${page + 1}/${pages}` : ""];
}

function progress() {
  if (lost) return gettext("Reconnecting…");
  if (state.paused) return gettext("Paused");
  const evening = state.evening > 1 && fill(gettext("Evening %(number)s"), { number: state.evening });
  const number = state.status === "open" ? state.round + 1 : state.round;
  const words = state.rounds ? gettext("Round %(number)s of %(rounds)s") : gettext("Round %(number)s");
  const round = state.status !== "ended" && fill(words, { number, rounds: state.rounds ?? 0 });
  const ms = (state.next_round_in_ms ?? 0) - (performance.now() - receivedAt);
  return [evening, round, ms > 0 && duration(ms)].filter(Boolean).join(" · ");
}

/** As short as at a table, since nothing here may wrap. @param {string} name */
function called(name) {
  const names = [...new Set([...state.members.map((each) => each.name), name])];
  return labels(names)[names.indexOf(name)];
}

/** @param {Member} member */
function row(member) {
  const place = make("span", "place", String(member.place ?? ""));
  const score = make("strong", "amount", member.place ? signedChips(member.score) : "");
  const item = make("li", "", place, portrait(member), make("span", "name", called(member.name)), score);
  item.classList.toggle("absent", !member.present && state.status !== "ended");
  return item;
}

function drawTables() {
  const tables = state.status === "playing" ? state.tables.filter(({ round }) => round === state.round) : [];
  for (const [id, table] of watched) {
    if (tables.some((each) => each.id === id)) continue;
    table.close();
    watched.delete(id);
  }
  for (const table of tables) {
    if (!watched.has(table.id)) watched.set(table.id, watchTable(table, called));
  }
  const [shown] = inTurn([...watched], TABLES);
  const ids = shown.map(([id]) => id);
  rebuild(find("#tables"), ids, () => shown.map(([, { element }]) => element));
  find("#tables").dataset.count = String(Math.min(TABLES, tables.length));
}

function draw() {
  write(find("#name"), state.name);
  write(find("#progress"), progress());
  find("#arriving").hidden = state.status !== "open";
  find("#tables").hidden = state.status !== "playing";
  find("#ending").hidden = state.status !== "ended";
  write(
    find("#welcome"),
    state.locked ? gettext("The door is locked. Members, scan to come in") : gettext("Scan to join"),
  );
  const count = ready(state).length;
  write(find("#ready"), fill(ngettext("%(count)s person is ready.", "%(count)s people are ready.", count), { count }));
  const [members, page] = inTurn(
    tonight(state).filter(({ present, sessions, table }) => present || sessions || table),
    ROWS,
  );
  write(find("#page"), page);
  rebuild(find("#standings"), [members, state.status], () => members.map(row));
  drawTables();
  drawPodium(state);
  const asked = new URLSearchParams({ evening: String(state.evening), language: document.documentElement.lang });
  if (state.status === "ended") showRecord(`/gatherings/${state.id}/record/?${asked}`, recordKey(state));
}

createWakeLock()(true);
setInterval(draw, 500);
draw();
