/** A round's table: the table page, with the gathering's chat and a way back to it. */

import { isOver } from "../play/progress.js";
import { createTable } from "../play/table.js";
import { find, onClick, readJson, write } from "../site/dom.js";
import { closeSheet } from "../site/sheets.js";
import { fill, signedChips } from "../site/words.js";
import { attempt } from "../tables/actions.js";
import { follow, me } from "./following.js";
import { drawPauseButton } from "./pause_button.js";

const RESULT_MS = 8000;

const setup = { ...readJson("#setup"), stoppedInWords: gettext("The evening has ended") };
const { chat, model } = createTable(find("#table"), setup);
const view = follow(chat, drawScore);
const back = find("#to-gathering", HTMLAnchorElement);
model.home = back.href;
// Someone who opens a finished table has come to look at it.
let mayReturn = !isOver(model.state);
let returnAt = Infinity;

function drawScore() {
  const { state } = view;
  const own = me(state);
  if (state.removed) location.assign(back.href);
  for (const id of ["#pause-round", "#resume-round"]) drawPauseButton(find(id), state);
  find("#resume-round").hidden ||= !state.paused;
  const counted = state.tables.find(({ id }) => id === model.state.id)?.over;
  const words = gettext("In the gathering you have %(score)s, and are in place %(place)s.");
  write(find("#so-far"), counted && own?.place ? fill(words, { score: signedChips(own.score), place: own.place }) : "");
}

function countDown() {
  if (!isOver(model.state)) return;
  // With no connection, the browser would show its own error page, where no round can call.
  const busy = !mayReturn || view.lost || document.querySelector("dialog[open]");
  returnAt = busy ? Infinity : Math.min(returnAt, performance.now() + RESULT_MS);
  const seconds = Math.ceil((returnAt - performance.now()) / 1000);
  write(find("#going-in"), busy ? "" : `\u00a0(${Math.max(0, seconds)})`);
  if (seconds > 0) return;
  mayReturn = false;
  location.assign(back.href);
}

// To touch or scroll the result is to be reading it. The next round still calls.
for (const event of ["click", "wheel", "touchmove", "keydown"]) {
  const reading = () => {
    mayReturn &&= !isOver(model.state);
  };
  find("#result").addEventListener(event, reading, { passive: true });
}
onClick("#pause-round, #resume-round", (button) => {
  closeSheet(button.closest("dialog"));
  attempt(button, () => view.ask("pause", { paused: !view.state.paused }));
});
setInterval(countDown, 250);
drawScore();
