/** Cards: their order, their names and their pictures. */
import { make } from "../site/dom.js";
import { fill } from "../site/words.js";

export const RANKS = "3456789TJQKA2";

/** @param {string} card */
export const rankOf = (card) => RANKS.indexOf(card[0]);

/** @param {Iterable<string>} cards @param {Rules} rules */
export function sorted(cards, rules) {
  const power = (/** @type {string} */ card) => 4 * rankOf(card) + rules.suits.indexOf(card[1]);
  return [...cards].sort((a, b) => power(a) - power(b));
}

/** @param {string} card */
export function cardName(card) {
  /** @type {Record<string, string>} */
  const ranks = { T: "10", J: gettext("Jack"), Q: gettext("Queen"), K: gettext("King"), A: gettext("Ace") };
  /** @type {Record<string, string>} */
  const suits = { S: gettext("spades"), C: gettext("clubs"), D: gettext("diamonds"), H: gettext("hearts") };
  return fill(gettext("%(rank)s of %(suit)s"), { rank: ranks[card[0]] ?? card[0], suit: suits[card[1]] });
}

/** Such as 3♠. @param {string} card */
export const cardSign = (card) => card[0].replace("T", "10") + "♠♣♦♥"["SCDH".indexOf(card[1])];

/** @param {string} card @param {"span" | "button"} tag */
export function cardElement(card, tag = "span") {
  const element = make(tag, "card", make("b", "", card[0] === "T" ? "10" : card[0]));
  element.dataset.card = card;
  element.dataset.rank = card[0];
  element.dataset.suit = card[1];
  element.setAttribute("aria-label", cardName(card));
  if (tag === "span") element.setAttribute("role", "img");
  return element;
}

/** @param {string[]} cards @param {Rules} rules */
export function cardRow(cards, rules) {
  const row = make("span", "cards", ...sorted(cards, rules).map((card) => cardElement(card)));
  row.style.setProperty("--count", String(cards.length));
  return row;
}
