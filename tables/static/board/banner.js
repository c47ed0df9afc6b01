/** The banner for a moment of a deal. Moments that come together take turns. */
import { make } from "../site/dom.js";
import { shake } from "./motion.js";

const [PLAIN_MS, WITH_NOTE_MS, BEFORE_ANOTHER_MS] = [1200, 2600, 1300];

/** @typedef {{kind: "chop" | "bomb" | "out" | "frozen", words: string, note?: string}} Moment */

/** @param {HTMLElement} element in a pile, which a chop shakes @param {(moment: Moment) => void} [shown] */
export function createBanner(element, shown) {
  let timer = 0;

  /** @param {Moment[]} moments which replace any that are still to come */
  function show([moment, ...later]) {
    clearTimeout(timer);
    if (!moment) return element.replaceChildren();
    const { kind, words, note } = moment;
    element.dataset.moment = kind;
    element.replaceChildren(words, note ? make("small", "", note) : "");
    if (element.parentElement && (kind === "chop" || kind === "bomb")) shake(element.parentElement);
    shown?.(moment);
    timer = setTimeout(show, later.length ? BEFORE_ANOTHER_MS : note ? WITH_NOTE_MS : PLAIN_MS, later);
  }

  return show;
}
