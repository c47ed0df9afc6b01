/** A live table's model, shown on the seats and the pile. */

import { comboName } from "../board/combos.js";
import { labelOf } from "../board/labels.js";
import { createPile } from "../board/pile.js";
import { createSeats } from "../board/seats.js";
import { find } from "../site/dom.js";
import { fill } from "../site/words.js";
import { remaining } from "./clock.js";

/** @param {HTMLElement} table @param {Model} model */
export function createFelt(table, model) {
  const { rules } = model;
  const part = (/** @type {string} */ name) => find(`.${name}`, HTMLElement, table);
  const seats = createSeats(part("seats"), { ...model, size: model.state.terms.size, placeNames: rules.placeNames });
  const pile = createPile(part("pile"), model);

  function drawSeats() {
    const { state } = model;
    const holding = remaining(model, state.held?.ms_left ?? 0) > 0;
    const labels = state.seats.map((seat, number) => (seat || holding ? labelOf(state, number) : ""));
    // A watcher looks over seat 0's shoulder.
    const [viewpoint, mover] = [state.you?.seat ?? 0, state.turn?.seat ?? null];
    seats.draw({ seats: state.seats, labels, viewpoint, mover, rated: state.rated });
  }

  function draw() {
    const { state } = model;
    const { top, you } = state;
    drawSeats();
    const plays = top ? [...state.trick.slice(0, -1), top].map(({ cards }) => cards) : closingPlay(state);
    const from = top ? (top.seat === you?.seat ? part("hand") : seats.at(top.seat)) : undefined;
    pile.draw({ plays, from, caption: caption(state, rules) });
  }

  return { seats, pile, draw, drawSeats };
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
