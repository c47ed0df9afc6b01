/** The panel of a table that has not started, and the ways in and out of a table. */

import { post, Refusal } from "../site/api.js";
import { find, make, onClick, rebuild, write } from "../site/dom.js";
import { closeSheet, openSheet } from "../site/sheets.js";
import { tellTheServer } from "../site/storage.js";
import { chips, fill } from "../site/words.js";
import { attempt, go, sitDown } from "../tables/actions.js";
import { bindInvitation } from "../tables/invitation.js";
import { remaining } from "./clock.js";

/** @param {Model} model */
export function drawWaiting(model) {
  const { state, botsAllowed } = model;
  const closed = state.status === "closed";
  find("#waiting").hidden = state.status !== "waiting" && !closed;
  find("#leave").hidden = !state.you || state.status !== "playing" || state.preset;
  find("#table").classList.toggle("closed", closed);
  if (find("#waiting").hidden) return;

  const count = state.seats.filter((seat) => !seat).length;
  const title = fill(ngettext("Waiting for %(count)s more player", "Waiting for %(count)s more players", count), {
    count,
  });
  const seconds = state.bots_in_ms === null ? null : Math.ceil(remaining(model, state.bots_in_ms) / 1000);
  const hosting = state.host !== null && state.host === state.you?.seat;
  const waitsForHost = state.hosted && !hosting && !closed && botsAllowed;
  const notes = [
    closed && whyClosed(state),
    awaitedInWords(model),
    waitsForHost &&
      state.host !== null &&
      fill(gettext("%(name)s, the host, can start with bots."), { name: state.seats[state.host]?.name ?? "" }),
    state.stake && fill(gettext("Buy-in: %(amount)s chips."), { amount: chips(state.buy_in) }),
    seconds !== null && fill(gettext("Bots join in %(seconds)s s."), { seconds }),
  ];
  write(find("#waiting-title"), closed ? gettext("This table is closed") : title);
  write(find("#waiting-note"), notes.filter(Boolean).join(" "));
  find("#for-watcher").hidden = closed || state.you !== null;
  find("#for-seated").hidden = state.you === null;
  find("#bot-choice").hidden = !botsAllowed || waitsForHost;
  const company = hosting ? state.seats.map((seat, number) => (number === state.host ? null : seat?.name)) : [];
  rebuild(find("#company"), company, () => company.flatMap((name, seat) => (name ? removable(name, seat) : [])));
  find("#when-closed").hidden = !closed;
  find("#waiting-rules").hidden = closed;
  // Others came to play at once, so neither a friend nor another level can be waited for.
  const hurried = seconds !== null && count < state.seats.length - 1;
  find("#invite").hidden = hurried;
  find("#level").hidden = hurried || state.stake > 0;
  const reopen = document.querySelector("#reopen");
  if (reopen) write(reopen, state.rematch ? gettext("Join the new table") : gettext("Reopen it"));
}

/** @param {string} name @param {number} seat */
function removable(name, seat) {
  const button = make("button", "button small", gettext("Remove"));
  button.setAttribute("aria-label", fill(gettext("Remove %(name)s"), { name }));
  Object.assign(button.dataset, { remove: seat, name });
  return make("li", "", make("span", "grow name", name), button);
}

/** @param {State} state */
const whyClosed = ({ ending }) =>
  ending === "stopped"
    ? gettext("Staff stopped it before it began. Any buy-in has been returned.")
    : gettext("Everyone left, or had no connection for a minute. This link still works if you reopen it.");

/** @param {Model} model */
function awaitedInWords(model) {
  const { held } = model.state;
  const seconds = held ? Math.ceil(remaining(model, held.ms_left) / 1000) : 0;
  if (!held || !seconds) return "";
  return fill(gettext("Seats are held for %(names)s for %(seconds)s s."), { names: held.names.join(", "), seconds });
}

/** Take a seat at the table that follows, or where it has none left, watch it. @param {string} table */
async function followTo(table) {
  try {
    await sitDown(`${table}rematch/`);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "table_full")) throw error;
    await go(`/${table}latest/`);
  }
}

/** @param {Model} model */
export function bindSeating(model) {
  const table = `tables/${model.state.id}/`;
  const level = find("#level", HTMLSelectElement);
  function callOffTheBots() {
    if (model.state.you && model.state.bots_in_ms !== null) attempt(level, () => post(`${table}keep-open/`));
  }
  for (const event of ["pointerdown", "change"]) level.addEventListener(event, callOffTheBots);
  level.addEventListener("change", () => tellTheServer("level", level.value));
  onClick("[data-invite]", callOffTheBots);
  const nickname = /** @type {HTMLInputElement | null} */ (document.querySelector("#nickname"));
  onClick("#sit, #retake", (button) => attempt(button, () => sitDown(`${table}join/`, {}, nickname?.value)));
  nickname?.addEventListener(
    "keydown",
    ({ key, isComposing }) => key === "Enter" && !isComposing && find("#sit").click(),
  );
  bindRemoval(model, table);
  onClick("#rematch, #reopen", (button) => attempt(button, () => followTo(table)));
  onClick("#call-bots", (button) => attempt(button, () => post(`${table}bots/`, { level: level.value })));
  onClick("[data-leave]", (button) =>
    attempt(button, async () => {
      await post(`${table}leave/`);
      await go(model.home ?? "/");
    }),
  );
  bindInvitation(`/${table}`);
  // The lobby links to a table's terms.
  if (location.hash === "#terms") {
    history.replaceState(null, "", location.pathname);
    openSheet(find("#terms"));
  }
}

/** It cannot be undone, so it is asked twice. @param {Model} model @param {string} table */
function bindRemoval(model, table) {
  let [seat, name] = [0, ""];
  onClick("[data-remove]", ({ dataset }) => {
    [seat, name] = [Number(dataset.remove), dataset.name ?? ""];
    write(
      find("#removal-note"),
      fill(gettext("%(name)s will not be able to sit here again, or at a rematch."), { name }),
    );
    openSheet(find("#removal"));
  });
  onClick("#confirm-removal", (button) => {
    closeSheet(find("#removal"));
    // Someone else may have the seat by now.
    if (model.state.seats[seat]?.name === name) attempt(button, () => post(`${table}remove/`, { seat }));
  });
}
