/** What the player may do now, with the cards that they have picked. */

import { cardSign } from "../board/cards.js";
import { comboName, kindOf } from "../board/combos.js";
import { labelOf } from "../board/labels.js";
import { isAmong } from "../board/picking.js";
import { howToFollow, whyNot } from "../board/why_not.js";
import { fill } from "../site/words.js";

/** @param {State} state */
export const isMyTurn = (state) => state.you !== null && state.turn?.seat === state.you.seat;

/** @param {State} state */
export const mySeat = (state) => (state.you ? state.seats[state.you.seat] : null);

/** With only bots for company. @param {State} state */
export const isAlone = ({ seats, you }) =>
  you !== null && seats.every((seat, number) => number === you.seat || !seat || seat.bot || seat.left);

/** Such a table pauses when its page is hidden or cut off. @param {State} state */
export const waitsForYou = (state) =>
  state.status === "playing" && state.pausable && state.you !== null && isLastPresent(state);

/** Nobody else keeps the session going. @param {State} state */
export const isLastPresent = ({ seats, you }) =>
  seats.every((seat, number) => number === you?.seat || !seat || seat.bot || seat.away);

/** @param {Model} model */
const mayMove = ({ state, online, sentForTurn }) =>
  online && !state.paused && state.turn !== null && sentForTurn !== state.turn.id;

/** @param {Model} model */
const isLegal = ({ state, selected }) => isAmong(state.you?.legal ?? [], selected);

/** @param {Model} model */
export const canPlay = (model) => mayMove(model) && isLegal(model);

/** @param {Model} model */
export const canPass = (model) => mayMove(model) && isMyTurn(model.state) && model.state.top !== null;

/** @param {Model} model */
export const canQueue = ({ state, selected, rules }) =>
  state.turn !== null && !isMyTurn(state) && !mySeat(state)?.place && kindOf([...selected], rules) !== null;

/** @param {Model} model */
export const mayRetake = ({ state, ownSeat }) => Boolean(state.seats[ownSeat ?? -1]?.left);

/** @param {State} state */
export const mayDropIn = (state) => state.drop_in && !state.paused && state.seats.some((seat) => seat?.bot);

/** @param {Model} model */
const whyWatching = (model) =>
  mayRetake(model) || mayDropIn(model.state)
    ? gettext("You are watching.")
    : gettext("You are watching. The session has begun, and has no free seat.");

/** The line above the hand: what to do, or why Play is off. @param {Model} model */
export function advice(model) {
  const { state, selected, rules } = model;
  const { turn, top, you } = state;
  if (model.suspended) return gettext("Staff have suspended your account.");
  if (!you) return state.status === "playing" ? whyWatching(model) : "";
  if (state.paused) return "";
  if (mySeat(state)?.away && state.status === "playing") {
    const warning = isLastPresent(state) ? gettext("Come back, or the session ends with this deal.") : "";
    return `${gettext("You are away, so a bot plays for you.")} ${warning}`.trim();
  }
  if (!turn) return "";
  const { place, frozen } = /** @type {Seat} */ (mySeat(state));
  if (frozen) return gettext("You are frozen: you had played no card when the winner went out.");
  if (place)
    return fill(gettext("You are out: %(place)s. The others play on."), { place: rules.placeNames[place - 1] });
  const card = state.opening ? cardSign(you.hand[0]) : ""; // the server lists a hand in the order in which cards open
  const combo = comboName([...selected], rules);
  const { hinted } = model;
  if (hinted?.turn === turn.id && `${[...selected].sort()}` === `${[...hinted.cards].sort()}`) return hinted.why;
  if (isLegal(model)) return `${combo} ✓`;
  if (model.queued) return fill(gettext("On your turn you will play: %(combo)s"), { combo });
  if (!isMyTurn(state)) {
    if (you.legal.length) return gettext("You can chop now, out of turn!");
    if (rules.passLocksOut && mySeat(state)?.passed) return gettext("You passed, so you are out until the next trick.");
    return fill(gettext("Waiting for %(name)s"), { name: labelOf(state, turn.seat) });
  }
  if (!you.legal.length && you.barred.length)
    return gettext("Any answer would leave you nothing but 2s, so you must pass.");
  if (model.passing) return gettext("Nothing in your hand beats this. Passing…");
  if (!you.legal.length) return gettext("Nothing in your hand beats this. Pass.");
  if (!selected.size) {
    if (state.opening) return fill(gettext("Your lead. It must include %(card)s."), { card });
    if (top?.follow) return howToFollow(top.cards, top.follow, rules);
    return top ? gettext("Your turn. Beat it or pass.") : gettext("Your lead. Play any combo.");
  }
  const why = whyNot(
    [...selected],
    { top: top?.cards ?? null, follow: top?.follow ?? null, barred: you.barred },
    rules,
  );
  return why || fill(gettext("The first play must include %(card)s."), { card });
}
