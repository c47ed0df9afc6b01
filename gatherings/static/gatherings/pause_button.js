/** The button that pauses a whole round, and resumes it. */
import { write } from "../site/dom.js";
import { isHost, mayActForHost } from "./names.js";

/** @param {HTMLElement} button @param {Gathering} state */
export function drawPauseButton(button, state) {
  const mayUse = state.public && !state.paused ? isHost(state) : mayActForHost(state);
  button.hidden = state.status !== "playing" || !mayUse;
  button.classList.toggle("primary", state.paused);
  write(button, state.paused ? gettext("Resume the round") : gettext("Pause the round"));
}
