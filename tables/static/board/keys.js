/** The page's keys, for a hand. */
import { cardAt, nameOf } from "./gestures.js";

/**
 * @typedef {Pick<import("./gestures.js").Gestures, "tap" | "choose" | "move"> & {play: () => boolean}} Intents
 * @typedef {Record<string, () => unknown>} Shortcuts by letter
 */

/** @param {import("./hand.js").Hand} hand @param {Intents} on @param {Shortcuts} shortcuts */
export function listenToKeys(hand, on, shortcuts) {
  /** @param {KeyboardEvent} event @returns {boolean} whether the key was ours */
  function handle(event) {
    const [cards, focused] = [hand.cards(), cardAt(event.target)];
    const [at, step] = focused ? [cards.indexOf(focused), 1] : [cards.findIndex((card) => card.tabIndex === 0), 0];
    /** @type {Record<string, number>} */
    const places = { ArrowLeft: at - step, ArrowRight: at + step, Home: 0, End: -1 };
    if (event.key in places) {
      const place = (places[event.key] + cards.length) % cards.length;
      if (event.shiftKey && focused) on.move(nameOf(focused), place);
      else {
        for (const card of cards) card.tabIndex = card === cards[place] ? 0 : -1;
        cards[place].focus({ preventScroll: true });
      }
      return true;
    }
    // Letters are shortcuts only where they cannot be meant for another control.
    if (!focused && event.target !== document.body) return false;
    const pick = () => focused && on.tap(nameOf(focused));
    /** @type {Shortcuts} */
    const keys = { " ": pick, enter: () => on.play() || pick(), escape: () => on.choose([]), ...shortcuts };
    const act = keys[event.key.toLowerCase()];
    if (!event.repeat) act?.();
    return act !== undefined;
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.target instanceof HTMLSelectElement || !hand.cards().length) return;
    if (handle(event)) event.preventDefault();
  });
}
