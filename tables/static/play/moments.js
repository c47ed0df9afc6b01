/** A deal's high points, for the eyes and the ears: a chop, going out, a frozen seat, the payments and a win. */
import { createBanner } from "../board/banner.js";
import { kindOf } from "../board/combos.js";
import { labelOf } from "../board/labels.js";
import { shower, travel } from "../board/motion.js";
import { paymentInWords } from "../board/payments.js";
import { find } from "../site/dom.js";
import { chips } from "../site/words.js";
import { sound } from "../tables/sounds.js";
import { hasMoved, hasNewResult, isOver, winnerShown } from "./progress.js";

const BETWEEN_PAYMENTS_MS = 380;
const LANDING_MS = 600;

/** Where chops pay, the server says which are. @param {Move} move @param {State} state @param {Rules} rules */
function isChop({ cards }, state, rules) {
  if (rules.penalties) return state.chop !== null;
  const kind = kindOf(cards, rules);
  return !rules.bombBeatsAll && state.trick.length > 1 && (kind === "bomb" || kind === "pairs");
}

/** What the latest move brought about. @param {State} before @param {Model} model */
export function momentsOf(before, { state, rules }) {
  const move = state.last;
  if (!move?.cards.length || !hasMoved(before, state)) return [];
  const names = state.seats.map((_, seat) => labelOf(state, seat));
  const place = state.turn && rules.placeNames[(state.seats[move.seat]?.place ?? 0) - 1];
  const frozen = names.filter((_, seat) => state.seats[seat]?.frozen && !before.seats[seat]?.frozen);
  /** @type {import("../board/banner.js").Moment[]} */
  const moments = [];
  if (isChop(move, state, rules)) {
    moments.push({ kind: "chop", words: gettext("Chop!"), note: state.chop ? paymentInWords(state.chop, names) : "" });
  } else if (kindOf(move.cards, rules) === "bomb") moments.push({ kind: "bomb", words: gettext("Bomb!") });
  if (place) moments.push({ kind: "out", words: gettext("Out!"), note: `${names[move.seat]} · ${place}` });
  if (frozen.length) moments.push({ kind: "frozen", words: gettext("Frozen!"), note: frozen.join(", ") });
  return moments;
}

/** @param {Model} model @param {(seat: number) => HTMLElement} seatAt */
export function createMoments(model, seatAt) {
  const onThePile = createBanner(find("#flash"), ({ kind }) => sound(kind));
  const onTheResult = createBanner(find("#result-flash"), ({ kind }) => sound(kind));

  /** @param {Payment[]} payments */
  function pay(payments) {
    const { state, rules } = model;
    const face = (/** @type {number} */ seat) =>
      isOver(state) ? find(`#podium [data-seat="${seat}"] .portrait`) : find(".face", HTMLElement, seatAt(seat));
    for (const [place, { from, to, points, kind }] of payments.entries()) {
      const why = ["chop", "frozen", "leftovers"].includes(kind) ? ` ${rules.paymentKinds[kind]}` : "";
      const delay = place * BETWEEN_PAYMENTS_MS;
      travel(chips(points * (state.stake || 1)) + why, { from: face(from), to: face(to), delay });
      setTimeout(sound, delay + LANDING_MS, "coin");
    }
  }

  /** Call it once the new state is drawn. @param {State} before */
  return function show(before) {
    const { state } = model;
    const moments = momentsOf(before, model);
    if (state.deal !== before.deal) for (const banner of [onThePile, onTheResult]) banner([]);
    if (moments.length) (state.turn ? onThePile : onTheResult)(moments);
    if (moments.length && state.turn && state.chop) pay([state.chop]);
    if (!hasNewResult(before, state)) return;
    if (state.result && (!before.result || state.deal !== before.deal)) pay(state.result.payments);
    const won = state.you !== null && winnerShown(state) === state.you.seat;
    if (state.you) sound(!won ? "lose" : isOver(state) ? "session" : "win");
    if (won && isOver(state)) shower();
  };
}
