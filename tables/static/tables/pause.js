/** Pausing: by a button, and for a lone player whenever the page is hidden or cut off. */
import { find, onClick, write } from "../site/dom.js";
import { prefer, prefers } from "../site/preferences.js";
import { fill } from "../site/words.js";
import { remaining } from "./clock.js";
import { labelOf } from "./labels.js";
import { isAlone, waitsForYou } from "./selection.js";

const SPEAK_EVERY_MS = 2000; // well within the silence at which the server pauses

/** @param {State} state */
const mayPause = (state) =>
  state.status === "playing" && state.pausable && (isAlone(state) || state.host === state.you?.seat);

/** @param {Model} model @param {Send} send */
export function createPause(model, send) {
  let [listening, askedWhileHidden, resumedAt, pacedAt] = [false, false, 0, 0];

  /** Call it with each state. @param {boolean} [newConnection] */
  function tend(newConnection) {
    const { state, online } = model;
    if (newConnection) [listening, resumedAt, pacedAt] = [false, 0, 0];
    askedWhileHidden &&= document.hidden;
    if (!online || !state.you) return;
    const alone = state.status === "playing" && isAlone(state);
    const lone = waitsForYou(state);
    const watched = lone && !document.hidden;
    if (watched !== listening && send({ type: "pause_if_silent", on: watched })) listening = watched;
    if (lone && document.hidden && !askedWhileHidden) askedWhileHidden = send({ type: "pause", automatic: true });
    if (watched && state.pause?.automatic && resumedAt !== state.version && send({ type: "resume" })) {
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
    if (!state.pause || !shown) return;
    resume.hidden = !mayPause(state);
    const minutes = Math.max(1, Math.ceil(remaining(model, state.pause.ms_left) / 60_000));
    const notes = [
      resume.hidden &&
        state.host !== null &&
        fill(gettext("%(name)s has paused the table."), { name: labelOf(state, state.host) }),
      fill(gettext("Play goes on by itself in %(minutes)s min. If nobody is here then, the session ends."), {
        minutes,
      }),
    ];
    write(find("#paused-note"), notes.filter(Boolean).join(" "));
    if (appears && !resume.hidden && !document.querySelector("dialog[open]")) resume.focus({ preventScroll: true });
  }

  onClick("#pause", () => send({ type: "pause" }));
  onClick("#resume", () => send({ type: "resume" }));
  onClick("#fast", () => {
    prefer("fast", !model.state.fast);
    send({ type: "pace", fast: prefers("fast") });
  });
  document.addEventListener("visibilitychange", () => tend());
  setInterval(() => listening && send({ type: "ping" }), SPEAK_EVERY_MS);
  return { tend, draw };
}
