/** A finished deal's position, on the table's own seats and pile, with the hands face up. */

import { cardRow } from "../board/cards.js";
import { labels } from "../board/labels.js";
import { createPile } from "../board/pile.js";
import { createSeats } from "../board/seats.js";
import { find, make, rebuild } from "../site/dom.js";

/**
 * @typedef {object} Frame the position after some number of moves
 * @property {number | null} turn
 * @property {string[][]} trick
 * @property {boolean[]} passed
 * @property {Record<number, number>} places
 * @property {number[]} frozen
 * @property {Payment | null} chop
 * @property {string[][]} legal the viewer's plays, where they moved next
 * @typedef {{table: string, rules: Rules, winsNeeded: number, seats: Seat[], record: DealRecord, frames: Frame[], seat: number | null}} Replay
 */

/** @param {DealRecord} record @param {number} step how many moves have been made */
export function handsAt(record, step) {
  const gone = new Set(record.moves.slice(0, step).flatMap(({ cards }) => cards));
  return record.hands.map((hand) => hand.filter((card) => !gone.has(card)));
}

/** @param {HTMLElement} felt @param {Replay} replay */
export function createOpenTable(felt, { rules, winsNeeded, seats, record, frames, seat }) {
  const placeNames = rules.placeNames.length ? rules.placeNames : [pgettext("place", "First")];
  const ring = createSeats(find(".seats", HTMLElement, felt), { winsNeeded, size: seats.length, placeNames });
  const pile = createPile(find(".pile", HTMLElement, felt), { rules });
  const names = labels(seats.map(({ name }) => name));
  const shown = seats.map(() => make("div", "open-hand"));

  /** @param {number} step @param {{faceUp: boolean}} options */
  function draw(step, { faceUp }) {
    const [frame, hands, move] = [frames[step], handsAt(record, step), record.moves[step - 1]];
    const now = seats.map((each, number) => ({
      ...each,
      cards: hands[number].length,
      passed: frame.passed[number],
      place: frame.places[number] ?? null,
      frozen: frame.frozen.includes(number),
    }));
    ring.draw({ seats: now, labels: names, viewpoint: seat ?? 0, mover: frame.turn ?? -1 });
    for (const [number, element] of shown.entries()) {
      const cards = faceUp ? hands[number] : [];
      rebuild(element, cards, () => [cardRow(cards, rules)]);
      if (!element.isConnected) ring.at(number).append(element);
    }
    const plays = frame.trick.length || !move?.cards.length ? frame.trick : [move.cards, []];
    pile.draw({ plays, from: move && ring.at(move.seat), caption: "" });
  }

  return { names, draw };
}
