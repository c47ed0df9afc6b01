/** A live table's model, shown on the seats, the pile and the hand. */
import { find, write } from "../site/dom.js";
import { prefers } from "../site/preferences.js";
import { fill } from "../site/words.js";
import { sorted } from "./cards.js";
import { remaining } from "./clock.js";
import { comboName, grouped } from "./combos.js";
import { createHand } from "./hand.js";
import { labelOf } from "./labels.js";
import { shake } from "./motion.js";
import { createPile } from "./pile.js";
import { createSeats } from "./seats.js";
import { isMyTurn } from "./selection.js";

const FLASH_MS = 1200;

/** @param {HTMLElement} table @param {Model} model */
export function createFelt(table, model) {
  const { rules } = model;
  const part = (/** @type {string} */ name) => find(`.${name}`, HTMLElement, table);
  const seats = createSeats(part("felt"), model);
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
    const plays = top ? [...state.trick.slice(0, -1), top].map(({ cards }) => cards) : [];
    const from = top ? (top.seat === you?.seat ? hand.element : seats.at(top.seat)) : undefined;
    pile.draw({ plays, from, caption: caption(state, rules) });
  }

  /** A moment for a bomb or a chop. @param {string} words */
  function flash(words) {
    write(part("flash"), words);
    shake(pile.element);
    clearTimeout(flashTimer);
    flashTimer = setTimeout(() => write(part("flash"), ""), FLASH_MS);
  }

  return { seats, hand, draw, drawSeats, flash };
}

/** @param {State} state @param {Rules} rules */
function caption(state, rules) {
  const name = labelOf(state, state.top?.seat ?? state.turn?.seat ?? -1);
  if (state.top) return `${name} · ${comboName(state.top.cards, rules)}`;
  if (state.turn) return fill(gettext("%(name)s leads"), { name });
  return state.status === "playing" && !state.deal ? gettext("Shuffling…") : "";
}
