/** Why some cards are not among the legal plays, in the game's own terms. */
import { fill } from "../site/words.js";
import { cardSign } from "./cards.js";
import { comboName, kindOf, shapeOf, suitsOf } from "./combos.js";
import { isAmong } from "./picking.js";

/**
 * @param {string[]} cards
 * @param {{top: string[] | null, follow: Follow | null, barred: string[][]}} turn as the server tells it
 * @param {Rules} rules
 * @returns {string} nothing for a combo that only lacks the card that must open
 */
export function whyNot(cards, { top, follow, barred }, rules) {
  const combo = comboName(cards, rules);
  if (!combo) {
    const kind = shapeOf(cards, rules)?.kind;
    if (kind === "pair") return gettext("A pair must be of one colour, unless it is of 2s.");
    return kind === "straight"
      ? gettext("A straight must be all of one suit.")
      : gettext("Those cards are not a combo.");
  }
  if (isAmong(barred, new Set(cards)))
    return gettext("You cannot finish on a 2, and that would leave you nothing but 2s.");
  if (!top) return "";
  const toBeat = comboName(top, rules);
  if (combo !== toBeat) return fill(gettext("To beat: %(combo)s"), { combo: toBeat });
  const own = suitsOf(cards);
  const follows = !follow || (follow.one_suit ? own.length === 1 : own === follow.suits);
  return follows ? gettext("Too low to beat it.") : howToFollow(top, follow, rules);
}

/** @param {string[]} top @param {Follow} follow @param {Rules} rules */
export function howToFollow(top, { suits, twos }, rules) {
  if (!suits) return gettext("Only a straight of one suit beats a straight of one suit.");
  /** @type {Record<string, string>} */
  const names = {
    S: pgettext("suit to follow", "spades"),
    C: pgettext("suit to follow", "clubs"),
    D: pgettext("suit to follow", "diamonds"),
    H: pgettext("suit to follow", "hearts"),
    SC: pgettext("suit to follow", "a black pair"),
    DH: pgettext("suit to follow", "a red pair"),
  };
  const words = !twos
    ? gettext("Follow with a straight in %(suits)s.")
    : kindOf(top, rules) === "single"
      ? gettext("Follow with %(suits)s, or play a 2.")
      : gettext("Follow with %(suits)s, or play as many 2s.");
  return fill(words, { suits: names[suits] ?? [...suits].map((suit) => cardSign(` ${suit}`).trim()).join(" ") });
}
