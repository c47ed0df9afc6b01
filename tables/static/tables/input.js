/** Fingers, the mouse and the keyboard, turned into what the player means. */
import { hand, handCards } from "./hand.js";

/**
 * @typedef {object} Intents
 * @property {(card: string) => void} tap
 * @property {(cards: string[], pick: boolean) => void} sweep
 * @property {() => boolean} play false where the selection cannot be played
 * @property {() => void} pass
 * @property {() => void} sort
 * @property {() => void} hint
 * @property {() => void} clear
 */

/** @param {EventTarget | null} target */
const cardAt = (target) => (target instanceof Element ? target.closest("#hand .card") : null);

/** @param {Element} element */
const nameOf = (element) => element.getAttribute("data-card") ?? "";

/** @param {Intents} intents */
export function listen(intents) {
  listenToPointer(intents);
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.target instanceof HTMLSelectElement || !handCards().length) return;
    if (handleKey(event, intents)) event.preventDefault();
  });
}

/** @param {Intents} intents */
function listenToPointer(intents) {
  /** @type {{first: Element, pick: boolean, swept: boolean} | null} */
  let press = null;
  hand.addEventListener("pointerdown", (event) => {
    const first = event.button === 0 && event.isPrimary ? cardAt(event.target) : null;
    press = first && { first, pick: first.getAttribute("aria-pressed") !== "true", swept: false };
  });
  addEventListener("pointermove", (event) => {
    const under = press && cardAt(document.elementFromPoint(event.clientX, event.clientY));
    if (!press || !under || (under === press.first && !press.swept)) return;
    // A quick finger skips cards, so all between the first and this one count.
    const cards = /** @type {Element[]} */ (handCards());
    const [from, to] = [cards.indexOf(press.first), cards.indexOf(under)].sort((a, b) => a - b);
    press.swept = true;
    if (from >= 0) intents.sweep(cards.slice(from, to + 1).map(nameOf), press.pick);
  });
  let pressEndedAt = -Infinity;
  addEventListener("pointerup", (event) => {
    if (!press) return;
    if (!press.swept) intents.tap(nameOf(press.first));
    [press, pressEndedAt] = [null, event.timeStamp];
  });
  addEventListener("pointercancel", () => {
    press = null;
  });
  // Screen readers click without pressing.
  hand.addEventListener("click", (event) => {
    const card = cardAt(event.target);
    if (card && event.timeStamp - pressEndedAt > 500) intents.tap(nameOf(card));
  });
}

/** @param {KeyboardEvent} event @param {Intents} intents @returns {boolean} whether the key was ours */
function handleKey(event, intents) {
  const cards = handCards();
  const focused = cardAt(event.target);
  const at = cards.findIndex((card) => card.tabIndex === 0);
  const step = focused ? 1 : 0;
  /** @type {Record<string, number>} */
  const places = { ArrowLeft: at - step, ArrowRight: at + step, Home: 0, End: -1 };
  if (event.key in places) {
    const next = cards.at(places[event.key] % cards.length);
    for (const card of cards) card.tabIndex = card === next ? 0 : -1;
    next?.focus({ preventScroll: true });
    return true;
  }
  // Letters are shortcuts only where they cannot be meant for another control.
  if ((!focused && event.target !== document.body) || event.repeat) return false;
  const pick = () => focused && intents.tap(nameOf(focused));
  /** @type {Record<string, () => unknown>} */
  const keys = {
    " ": pick,
    enter: () => intents.play() || pick(),
    escape: intents.clear,
    p: intents.pass,
    s: intents.sort,
    h: intents.hint,
  };
  const act = keys[event.key.toLowerCase()];
  act?.();
  return act !== undefined;
}
