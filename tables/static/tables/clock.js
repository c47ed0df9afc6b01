/** The countdown. It only shows the server's clock, and never acts on it. */
import { find, write } from "../site/dom.js";
import { seatElement } from "./seats.js";

export const WARNING_SECONDS = 5;

/** @param {Model} model @param {number} ms as the latest state gave it */
export const remaining = (model, ms) => Math.max(0, ms - (performance.now() - model.receivedAt));

/** @param {Model} model @returns {number | null} the whole seconds left of the turn */
export function drawClock(model) {
  const { state, turnMs } = model;
  const ms = state.turn ? remaining(model, state.turn.ms_left) : 0;
  const seconds = Math.ceil(ms / 1000);
  for (const seat of state.seats.keys()) {
    const element = seatElement(state, seat);
    const [face, running] = [find(".face", HTMLElement, element), state.turn?.seat === seat];
    write(face, running ? String(seconds) : (face.dataset.initial ?? ""));
    element.style.setProperty("--left", running ? Math.min(1, ms / turnMs).toFixed(3) : "0");
    element.classList.toggle("hurry", running && seconds <= WARNING_SECONDS);
  }
  return state.turn ? seconds : null;
}
