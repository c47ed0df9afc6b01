/** The middle of the table: the combo to beat, and the trick's plays before it. */
import { make, rebuild, write } from "../site/dom.js";
import { cardRow } from "./cards.js";
import { flyFrom } from "./motion.js";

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
  const [earlier, top, caption] = /** @type {HTMLElement[]} */ ([...element.children]);

  /** @param {PileView} view */
  function draw(view) {
    const before = [...view.plays];
    const last = before.pop();
    if (rebuild(top, last ?? null, () => (last?.length ? [cardRow(last, rules)] : [])) && last?.length && view.from) {
      flyFrom(top.children[0], view.from);
    }
    while (before.flat().length + before.length > EARLIER_CARDS && before.length > 1) before.shift();
    rebuild(earlier, before, () => before.map((cards) => cardRow(cards, rules)));
    write(caption, view.caption);
  }

  return { element, draw };
}
