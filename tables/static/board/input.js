/** Fingers, the mouse and the keyboard, turned into what the player means. */

const SLIP_PX = 10; // a tap that moves less is still a tap

/**
 * @typedef {import("./hand.js").Hand} Hand
 * @typedef {object} Intents
 * @property {(card: string) => void} tap
 * @property {(cards: string[]) => void} choose the whole selection
 * @property {() => boolean} play false where the selection cannot be played
 * @property {() => void} pass
 * @property {() => void} sort
 * @property {() => void} hint
 */

/** @param {EventTarget | null} target */
const cardAt = (target) => (target instanceof Element ? target.closest(".hand .card") : null);

/** @param {Element} element */
const nameOf = (element) => element.getAttribute("data-card") ?? "";

/** @param {HTMLElement} card */
const rowOf = (card) => card.style.getPropertyValue("--up");

/** The page's keys go to this hand. @param {Hand} hand @param {Intents} intents */
export function listenToKeys(hand, intents) {
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.target instanceof HTMLSelectElement || !hand.cards().length) return;
    if (handleKey(event, hand, intents)) event.preventDefault();
  });
}

/** @param {Hand} hand @param {Pick<Intents, "tap" | "choose">} intents */
export function listenToPointer(hand, intents) {
  /** @type {{first: HTMLElement, x: number, picked: string[], swept: boolean} | null} */
  let press = null;
  hand.element.addEventListener("pointerdown", (event) => {
    const first = event.button === 0 && event.isPrimary ? cardAt(event.target) : null;
    const picked = hand.cards().filter((card) => card.getAttribute("aria-pressed") === "true");
    press = first instanceof HTMLElement ? { first, x: event.clientX, picked: picked.map(nameOf), swept: false } : null;
  });
  addEventListener("pointermove", ({ clientX }) => {
    if (!press?.first.isConnected || (!press.swept && Math.abs(clientX - press.x) < SLIP_PX)) return;
    // A drag stays in the row where it began, however the finger drifts.
    const { first, picked } = press;
    const row = hand.cards().filter((card) => rowOf(card) === rowOf(first));
    const under = row.filter((card) => card.getBoundingClientRect().left <= clientX).pop() ?? row[0];
    if (under === first && !press.swept) return;
    press.swept = true;
    const [from, to] = [row.indexOf(first), row.indexOf(under)].sort((a, b) => a - b);
    const covered = row.slice(from, to + 1).map(nameOf);
    intents.choose(
      picked.includes(nameOf(first)) ? picked.filter((card) => !covered.includes(card)) : [...picked, ...covered],
    );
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
  hand.element.addEventListener("click", (event) => {
    const card = cardAt(event.target);
    if (card && event.timeStamp - pressEndedAt > 500) intents.tap(nameOf(card));
  });
}

/** @param {KeyboardEvent} event @param {Hand} hand @param {Intents} intents @returns {boolean} whether the key was ours */
function handleKey(event, hand, intents) {
  const cards = hand.cards();
  const focused = cardAt(event.target);
  const at = cards.findIndex((card) => card.tabIndex === 0);
  const step = focused ? 1 : 0;
  /** @type {Record<string, number>} */
  const places = { ArrowLeft: at - step, ArrowRight: at + step, Home: 0, End: -1 };
  if (event.key in places) {
    const next = cards[(places[event.key] + cards.length) % cards.length];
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
    escape: () => intents.choose([]),
    p: intents.pass,
    s: intents.sort,
    h: intents.hint,
  };
  const act = keys[event.key.toLowerCase()];
  act?.();
  return act !== undefined;
}
