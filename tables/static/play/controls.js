/** The buttons, the line of advice, the bar above the felt and the tab's title. */
import { labelOf } from "../board/labels.js";
import { find, write } from "../site/dom.js";
import { fill } from "../site/words.js";
import { remaining } from "./clock.js";
import { hintsAllowed } from "./hints.js";
import { isOver } from "./progress.js";
import {
  advice,
  canPass,
  canPlay,
  canQueue,
  isLastPresent,
  isMyTurn,
  mayDropIn,
  mayRetake,
  mySeat,
} from "./selection.js";

const ONE_LINE = 38; // letters of advice, on a small phone
const button = (/** @type {string} */ id) => find(`#${id}`, HTMLButtonElement);

/** @param {State} state */
function stageOf(state) {
  if (state.status === "waiting" || state.status === "closed") return "waiting";
  return isOver(state) ? "over" : state.result ? "result" : "deal";
}

/** @param {Model} model @param {string} plainTitle the tab's, while it is not your turn */
export function drawControls(model, plainTitle) {
  const { state, watchers } = model;
  const absence = /** @type {HTMLElement | null} */ (document.querySelector("#absence"));
  const playing = state.status === "playing" && state.you !== null;
  const away = playing && Boolean(mySeat(state)?.away);
  const myTurn = isMyTurn(state) && !away && !model.passing;

  find("#moves").classList.toggle("idle", !playing);
  find("#table").classList.toggle("my-turn", myTurn);
  find("#table").dataset.stage = stageOf(state);
  find("#table").dataset.turn = String(model.online && state.turn?.id);
  find("#own-table").hidden = state.status !== "playing" || state.you !== null || absence !== null;
  button("retake").hidden = !mayRetake(model) && !mayDropIn(state);
  write(button("retake"), mayRetake(model) ? gettext("Take your seat back") : gettext("Take a bot's seat"));
  find("#ends-with-you").hidden = !isLastPresent(state);
  if (absence) absence.hidden = state.you !== null;
  button("back").hidden = !away;
  button("queue").hidden = away || !canQueue(model) || canPlay(model);
  button("queue").setAttribute("aria-pressed", String(model.queued));
  button("play").hidden = away || !button("queue").hidden;
  button("play").disabled = !canPlay(model);
  button("pass").disabled = away || !canPass(model);
  write(button("play"), !isMyTurn(state) && state.you?.legal.length ? gettext("Chop!") : gettext("Play"));

  const hasCards = playing && state.turn !== null && !mySeat(state)?.place;
  button("sort").hidden = !hasCards;
  button("hint").hidden = !hasCards || !hintsAllowed(model);
  button("hint").disabled = !myTurn;
  button("open-tricks").disabled = !state.turn || model.scripted;
  const words = advice(model);
  write(find("#advice"), words);
  find("#advice").classList.toggle("long", words.length > ONE_LINE);

  const numbered = model.rules.byPoints ? gettext("Deal %(number)s of %(length)s") : gettext("Deal %(number)s");
  const deal = state.deal && fill(numbered, { number: state.deal, length: state.terms.length });
  find("#deal-number").hidden = !deal && !state.rated;
  write(find("#deal-number"), [deal, state.rated && gettext("Rated")].filter(Boolean).join(" · "));
  find("#watchers").hidden = !watchers;
  find("#watchers").setAttribute("aria-label", fill(gettext("%(count)s watching"), { count: watchers }));
  write(find("#watcher-count"), String(watchers));
  const title = myTurn ? `● ${gettext("Your turn")} · ${find(".brand").textContent}` : plainTitle;
  if (document.title !== title) document.title = title;
}

/** A sheet covers the hand and the clock, so it tells of a turn. @param {Model} model @param {number | null} seconds */
export function drawTurnCalls({ state, passing }, seconds) {
  for (const call of document.querySelectorAll(".turn-call")) {
    call.toggleAttribute("hidden", !isMyTurn(state) || passing);
    const timed = fill(gettext("Your turn: %(seconds)s s. Back to the cards"), { seconds: seconds ?? 0 });
    write(call, seconds === null ? gettext("Your turn. Back to the cards") : timed);
  }
}

/** With no clock, it takes the others to go on without someone. @param {Model} model */
export function drawHandToBot(model) {
  const { turn, you, paused } = model.state;
  const isDue = turn?.bot_in_ms !== undefined && remaining(model, turn.bot_in_ms) === 0;
  button("hand-to-bot").hidden = !isDue || !you || paused || isMyTurn(model.state);
  const name = labelOf(model.state, turn?.seat ?? -1);
  write(button("hand-to-bot"), fill(gettext("Let a bot play for %(name)s"), { name }));
}
