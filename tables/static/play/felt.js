/** A live table's model, shown on the seats, the pile and the hand. */

import { sorted } from "../board/cards.js";
import { comboName, grouped } from "../board/combos.js";
import { createHand } from "../board/hand.js";
import { labelOf } from "../board/labels.js";
import { shake } from "../board/motion.js";
import { createPile } from "../board/pile.js";
import { createSeats } from "../board/seats.js";
import { find, make } from "../site/dom.js";
import { prefers } from "../site/preferences.js";
import { fill } from "../site/words.js";
import { remaining } from "./clock.js";
import { isMyTurn } from "./selection.js";

const FLASH_MS = 1200;
const FLASH_WITH_NOTE_MS = 2600;

/** @param {HTMLElement} table @param {Model} model */
export function createFelt(table, model) {
  const { rules } = model;
  const part = (/** @type {string} */ name) => find(`.${name}`, HTMLElement, table);
  const seats = createSeats(part("felt"), { ...model, size: model.state.terms.size, placeNames: rules.placeNames });
  const pile = createPile(part("pile"), model);
  const hand = createHand(part("hand"), { dealtFrom: pile.element });
  let flashTimer = 0;

  function drawSeats() {
    const { state } = model;
    const holding = remaining(model, state.held?.ms_left ?? 0) > 0;
    const labels = state.seats.map((seat, number) => (seat || holding ? labelOf(state, number) : ""));
    // A watcher looks over seat 0's shoulder.
    seats.draw({ seats: state.seats, labels, viewpoint: state.you?.seat ?? 0, mover: state.turn?.seat ?? null });
  }

  function draw() {
    const { state, selected } = model;
    const { top, you } = state;
    drawSeats();
    const held = state.turn ? (you?.hand ?? []) : [];
    const groups = prefers("byCombo") ? grouped(held, rules) : [sorted(held, rules)];
    hand.draw({ groups, selected, playable: isMyTurn(state) ? new Set(you?.legal.flat()) : null });
    const plays = top ? [...state.trick.slice(0, -1), top].map(({ cards }) => cards) : closingPlay(state);
    const from = top ? (top.seat === you?.seat ? hand.element : seats.at(top.seat)) : undefined;
    pile.draw({ plays, from, caption: caption(state, rules) });
  }

  /** A moment for a bomb, a chop or a seat going out. @type {import("./announce.js").Flash} */
  function flash(moment, words, note) {
    part("flash").dataset.moment = moment;
    part("flash").replaceChildren(words, note ? make("small", "", note) : "");
    if (moment !== "out") shake(pile.element);
    clearTimeout(flashTimer);
    flashTimer = setTimeout(() => part("flash").replaceChildren(), note ? FLASH_WITH_NOTE_MS : FLASH_MS);
  }

  return { seats, hand, draw, drawSeats, flash };
}

/** A play that nobody was left to answer closes its own trick, and must still be seen. @param {State} state */
const closingPlay = ({ last, turn }) => (turn && last?.cards.length ? [last.cards, []] : []);

/** @param {State} state @param {Rules} rules */
function caption(state, rules) {
  const name = labelOf(state, state.top?.seat ?? state.turn?.seat ?? -1);
  if (state.top) return `${name} · ${comboName(state.top.cards, rules)}`;
  if (state.turn) return fill(gettext("%(name)s leads"), { name });
  return state.status === "playing" && !state.deal ? gettext("Shuffling…") : "";
}
