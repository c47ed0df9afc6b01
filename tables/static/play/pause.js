/** Pausing: by a button, and for a lone player whenever the page is hidden or cut off. */

import { labelOf } from "../board/labels.js";
import { find, onClick, write } from "../site/dom.js";
import { prefer, prefers } from "../site/preferences.js";
import { fill } from "../site/words.js";
import { remaining } from "./clock.js";
import { isAlone, isLastPresent, mySeat } from "./selection.js";

const SPEAK_EVERY_MS = 2000; // well within the silence at which the server pauses

/** @param {State} state */
const mayPause = (state) =>
  state.status === "playing" &&
  state.pausable &&
  !state.pause?.held &&
  state.you !== null &&
  (isLastPresent(state) || state.host === state.you.seat);

/** @param {State} state */
const mayResume = (state) => mayPause(state) || (state.you !== null && Boolean(state.pause?.open));

/** @param {State} state @param {number} host */
function byTheHost(state, host) {
  if (state.seats[host]?.away && !state.pause?.open) return ""; // then the last player present has paused it
  const words = state.pause?.open
    ? gettext("%(name)s has been gone a minute, so any player may resume.")
    : gettext("%(name)s has paused the table.");
  return fill(words, { name: labelOf(state, host) });
}

/** @param {Model} model @param {Send} send */
export function createPause(model, send) {
  let [resumedAt, pacedAt] = [0, 0];
  /** @type {"hidden" | "visible" | null} what this connection has told the server of the page */
  let told = null;
  let wasPaused = false;

  /** Call it with each state. @param {boolean} [newConnection] */
  function tend(newConnection) {
    const { state, online } = model;
    const { hidden } = document;
    if (newConnection) [told, resumedAt, pacedAt] = [null, 0, 0];
    // A pause that runs out takes the wish with it.
    if (wasPaused && !state.paused && !hidden) told = null;
    wasPaused = state.paused;
    if (!online || !state.you || state.status !== "playing") return;
    const alone = isAlone(state);
    const now = hidden ? "hidden" : "visible";
    if (state.pausable && told !== now && send({ type: "pause_if_silent", on: true, hidden })) told = now;
    const isHere = !hidden && (isLastPresent(state) || !mySeat(state)?.away);
    if (isHere && state.pause?.automatic && resumedAt !== state.version && send({ type: "resume" })) {
      resumedAt = state.version;
    }
    // Asked once, so that two devices with different wishes do not argue.
    if (alone && prefers("fast") && !state.fast && !pacedAt && send({ type: "pace", fast: true }))
      pacedAt = state.version;
  }

  function draw() {
    const { state } = model;
    const [panel, resume] = [find("#paused"), find("#resume")];
    find("#pause").hidden = !mayPause(state) || state.paused;
    find("#fast").hidden = state.status !== "playing" || !isAlone(state);
    find("#fast").setAttribute("aria-pressed", String(state.fast));
    // An automatic pause ends as soon as its player's page hears of it.
    const shown = state.pause !== null && !(state.pause.automatic && state.you);
    const appears = shown && panel.hidden;
    panel.hidden = !shown;
    find("#table").classList.toggle("is-paused", shown);
    if (!state.pause || !shown) return;
    resume.hidden = !mayResume(state);
    const minutes = Math.max(1, Math.ceil(remaining(model, state.pause.ms_left) / 60_000));
    const notes = [
      !mayPause(state) && !state.pause.automatic && state.host !== null && byTheHost(state, state.host),
      fill(gettext("Play goes on by itself in %(minutes)s min. If nobody is here then, the session ends."), {
        minutes,
      }),
    ];
    const held = gettext(
      "The whole round is paused. The host resumes it, or anyone once the host has been gone a minute.",
    );
    write(find("#paused-note"), state.pause.held ? held : notes.filter(Boolean).join(" "));
    if (appears && !resume.hidden && !document.querySelector("dialog[open]")) resume.focus({ preventScroll: true });
  }

  onClick("#pause", () => send({ type: "pause" }));
  onClick("#resume", () => send({ type: "resume" }));
  onClick("#fast", () => {
    prefer("fast", !model.state.fast);
    send({ type: "pace", fast: prefers("fast") });
  });
  document.addEventListener("visibilitychange", () => tend());
  setInterval(() => told === "visible" && send({ type: "ping" }), SPEAK_EVERY_MS);
  return { tend, draw };
}
