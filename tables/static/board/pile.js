/** The middle of the table: the combo to beat, and the trick's plays before it. */
import { find, make, rebuild, write } from "../site/dom.js";
import { cardRow } from "./cards.js";
import { flyFrom } from "./motion.js";

const APART_CARDS = 3; // as many as pile.css lays side by side
const EARLIER_CARDS = 14; // as many as fit on a phone

/**
 * @typedef {object} PileView
 * @property {string[][]} plays of the trick, of which the last is to be beaten, unless it is empty
 * @property {Element} [from] where that one came from
 * @property {string} caption
 */

/** @param {HTMLElement} element which it fills, if empty @param {{rules: Rules}} options */
export function createPile(element, { rules }) {
  if (!element.children.length) element.append(make("div", "earlier"), make("div", "top"), make("p", "caption"));
  const [earlier, top, caption] = ["earlier", "top", "caption"].map((name) => find(`.${name}`, HTMLElement, element));

  /** @param {string[]} cards */
  function toBeat(cards) {
    const row = cardRow(cards, rules);
    row.classList.toggle("apart", cards.length <= APART_CARDS);
    return row;
  }

  /** @param {PileView} view */
  function draw(view) {
    const before = [...view.plays];
    const last = before.pop();
    if (rebuild(top, last ?? null, () => (last?.length ? [toBeat(last)] : [])) && last?.length && view.from) {
      flyFrom([top.children[0]], view.from);
    }
    while (before.flat().length + before.length > EARLIER_CARDS && before.length > 1) before.shift();
    rebuild(earlier, before, () => before.map((cards) => cardRow(cards, rules)));
    write(caption, view.caption);
  }

  return { element, draw };
}
