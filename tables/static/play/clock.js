/** The countdown. It only shows the server's clock, and never acts on it. */
import { waitsForYou } from "./selection.js";

export const WARNING_SECONDS = 5;

/** @param {Model} model @param {number} ms as the latest state gave it */
export const remaining = (model, ms) => Math.max(0, ms - (performance.now() - model.receivedAt));

/** @param {Model} model @returns {import("../board/seats.js").Countdown | null} */
export function countdown(model) {
  const { turn } = model.state;
  if (
    !turn ||
    turn.ms_left === null ||
    !model.state.terms.timed ||
    model.scripted ||
    (!model.online && waitsForYou(model.state))
  )
    return null;
  const ms = model.state.paused ? turn.ms_left : remaining(model, turn.ms_left);
  const seconds = Math.ceil(ms / 1000);
  return {
    seat: turn.seat,
    seconds,
    share: Math.min(1, ms / model.turnMs),
    hurry: !model.state.paused && seconds <= WARNING_SECONDS,
  };
}
