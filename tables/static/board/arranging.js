/** The order of a hand, as groups of cards that lie apart. */
import { sorted } from "./cards.js";
import { grouped } from "./combos.js";

/** @typedef {"rank" | "suit" | "combo"} Order */

/** @type {Order[]} */
export const ORDERS = ["rank", "suit", "combo"];

/** @param {string[]} hand @param {Order} order @param {Rules} rules */
export function arranged(hand, order, rules) {
  const byRank = sorted(hand, rules);
  if (order === "combo") return grouped(hand, rules);
  return only(
    order === "suit" ? [...rules.suits].map((suit) => byRank.filter((card) => card[1] === suit)) : [byRank],
    hand,
  );
}

/** Without the cards that have left the hand. @param {string[][]} groups @param {string[]} hand */
export const only = (groups, hand) =>
  groups.map((group) => group.filter((card) => hand.includes(card))).filter((group) => group.length);

/** A card takes another's place, and joins its group. @param {string[][]} groups @param {string} card @param {number} place */
export function moved(groups, card, place) {
  const all = groups.flat();
  const other = all[place];
  if (!other || other === card) return groups;
  const both = place < all.indexOf(card) ? [card, other] : [other, card];
  const replacing = (/** @type {string} */ each) => (each === other ? both : each === card ? [] : [each]);
  return only(
    groups.map((group) => group.flatMap(replacing)),
    all,
  );
}
