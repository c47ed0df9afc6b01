/** The buttons, the line of advice, the bar above the felt and the tab's title. */
import { find, write } from "../site/dom.js";
import { prefers } from "../site/preferences.js";
import { fill } from "../site/words.js";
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
export const hintsAllowed = (state) => !state.stake && !state.rated;

/** @param {Model} model @param {string} plainTitle the tab's, while it is not your turn */
export function drawControls(model, plainTitle) {
  const { state, watchers } = model;
  const absence = /** @type {HTMLElement | null} */ (document.querySelector("#absence"));
  const playing = state.status === "playing" && state.you !== null;
  const away = playing && Boolean(mySeat(state)?.away);
  const myTurn = isMyTurn(state) && !away;

  find("#moves").classList.toggle("idle", !playing);
  find("#table").classList.toggle("my-turn", myTurn);
  find("#table").dataset.turn = String(model.online && state.turn?.id);
  find("#own-table").hidden = state.status !== "playing" || state.you !== null || absence !== null;
  button("retake").hidden = !mayRetake(model) && !mayDropIn(state);
  write(button("retake"), mayRetake(model) ? gettext("Take your seat back") : gettext("Take a bot's seat"));
  find("#ends-with-you").hidden = !isLastPresent(state);
  if (absence) absence.hidden = state.you !== null;
  button("back").hidden = !away;
  button("play").hidden = away;
  button("play").disabled = !canPlay(model);
  button("pass").disabled = away || !canPass(model);
  write(button("play"), !isMyTurn(state) && state.you?.legal.length ? gettext("Chop!") : gettext("Play"));

  find("#tools").hidden = !playing || !state.turn || Boolean(mySeat(state)?.place);
  button("queue").hidden = !canQueue(model);
  button("queue").setAttribute("aria-pressed", String(model.queued));
  button("hint").hidden = !myTurn || !hintsAllowed(state);
  button("sort").setAttribute("aria-pressed", String(prefers("byCombo")));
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
