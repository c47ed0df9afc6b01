/** A finger or a mouse on the hand: taps, sweeps, flicks and drags. Whatever is in doubt does not play. */

const SLIP_PX = 10; // a tap that moves less is still a tap
const HOLD_MS = 350; // a press that stays this long lifts its card
const FLICK_MS = 400;
const FLICK_PX = 48;
const SIDEWAYS_PX = 24;
const EDGE_PX = 24; // a swipe up from the foot of the screen is meant for the phone
const DOUBLE = { leastMs: 40, mostMs: 300, px: 16 };

/**
 * @typedef {object} Gestures
 * @property {(card: string) => void} tap
 * @property {(card: string) => void} doubleTap in place of the second tap
 * @property {(card: string) => void} flick
 * @property {(cards: string[]) => void} choose the whole selection
 * @property {(card: string, place: number) => void} move
 * @property {() => unknown} turn a gesture plays only if this stays the same from its start to its end
 * @typedef {{card: HTMLElement, x: number, y: number, at: number, turn: unknown}} Touch
 * @typedef {Touch & {picked: string[], is: "tap" | "sweep" | "pull" | "held", place: number, movedAt: number}} Press
 */

/** @param {EventTarget | null} target */
export function cardAt(target) {
  const card = target instanceof Element && target.closest(".hand .card");
  return card instanceof HTMLElement ? card : null;
}

/** @param {HTMLElement} card */
export const nameOf = (card) => card.dataset.card ?? "";

/** @param {HTMLElement} card */
const rowOf = (card) => card.style.getPropertyValue("--up");

/** @param {import("./hand.js").Hand} hand @param {Gestures} on */
export function listenToPointer(hand, on) {
  /** @type {Press | null} */
  let press = null;
  /** @type {Touch | null} */
  let lastTap = null;
  let [holdTimer, endedAt] = [0, -Infinity];

  /** @param {PointerEvent} event */
  function begin(event) {
    cancel(); // a second finger, or a palm, calls the gesture off
    const card = event.button === 0 && event.isPrimary ? cardAt(event.target) : null;
    if (!card) return;
    const picked = hand.cards().filter((each) => each.getAttribute("aria-pressed") === "true");
    const touch = { card, x: event.clientX, y: event.clientY, at: event.timeStamp, turn: on.turn() };
    /** @type {Press} */
    const own = { ...touch, picked: picked.map(nameOf), is: "tap", place: hand.cards().indexOf(card), movedAt: 0 };
    press = own;
    holdTimer = setTimeout(() => {
      if (own.is !== "tap" || !card.isConnected) return;
      own.is = "held";
      hand.carry(card, own);
    }, HOLD_MS);
  }

  /** @param {PointerEvent} event */
  function go({ clientX: x, clientY: y, timeStamp, isPrimary }) {
    if (!press?.card.isConnected || !isPrimary) return;
    const [across, up] = [Math.abs(x - press.x), Math.abs(y - press.y)];
    if (!press.movedAt) {
      if (Math.max(across, up) < SLIP_PX) return;
      press.movedAt = timeStamp;
      clearTimeout(holdTimer);
      if (press.is === "tap" && up > across) press.is = "pull";
    }
    if (press.is === "pull" || press.is === "held") press.place = hand.carry(press.card, { x, y });
    else sweep(press, x);
  }

  /** It stays in the row where it began, however the finger drifts. @param {Press} own @param {number} x */
  function sweep(own, x) {
    const { card, picked } = own;
    const row = hand.cards().filter((each) => rowOf(each) === rowOf(card));
    const under = row.filter((each) => each.getBoundingClientRect().left <= x).pop() ?? row[0];
    if (hand.cards().indexOf(under) === own.place) return;
    [own.is, own.place] = ["sweep", hand.cards().indexOf(under)];
    const [from, to] = [row.indexOf(card), row.indexOf(under)].sort((a, b) => a - b);
    const swept = row.slice(from, to + 1).map(nameOf);
    on.choose(picked.includes(nameOf(card)) ? picked.filter((each) => !swept.includes(each)) : [...picked, ...swept]);
  }

  /** @param {PointerEvent} event */
  function end(event) {
    const [own, before] = [press, lastTap];
    if (!own) return;
    cancel();
    [lastTap, endedAt] = [null, event.timeStamp];
    if (!own.card.isConnected || own.is === "sweep") return;
    const name = nameOf(own.card);
    const isQuick = own.is === "pull" && event.timeStamp - own.movedAt < FLICK_MS;
    if (isQuick && isFlick(own, event)) on.flick(name);
    else if (own.is !== "tap" && own.movedAt && !isQuick) on.move(name, own.place);
    else if (own.is === "tap" && !own.movedAt && before && isSecondTap(before, own)) on.doubleTap(name);
    else {
      on.tap(name);
      if (own.is === "tap") lastTap = { ...own, at: event.timeStamp };
    }
  }

  /** Straight up, and out of the hand. @param {Press} own @param {PointerEvent} event */
  function isFlick(own, { clientX: x, clientY: y }) {
    const isOut = y < hand.element.getBoundingClientRect().top && own.y - y >= FLICK_PX;
    // It has gone sideways, and the hand has made way for it there.
    const isMoved = Math.abs(x - own.x) > SIDEWAYS_PX && own.place !== hand.cards().indexOf(own.card);
    return (
      isOut && !isMoved && Math.abs(x - own.x) < own.y - y && own.y < innerHeight - EDGE_PX && own.turn === on.turn()
    );
  }

  /** @param {Touch} first @param {Touch} second */
  function isSecondTap(first, second) {
    const [ms, px] = [second.at - first.at, Math.hypot(second.x - first.x, second.y - first.y)];
    const isSoon = ms >= DOUBLE.leastMs && ms <= DOUBLE.mostMs;
    return first.card === second.card && isSoon && px <= DOUBLE.px && first.turn === on.turn();
  }

  function cancel() {
    clearTimeout(holdTimer);
    if (press?.is === "pull" || press?.is === "held") hand.putDown();
    press = null;
  }

  addEventListener("pointerdown", (event) =>
    event.target instanceof Node && hand.element.contains(event.target) ? begin(event) : cancel(),
  );
  addEventListener("pointermove", go);
  addEventListener("pointerup", end);
  addEventListener("pointercancel", cancel);
  // Despite `touch-action`, Chromium takes a flick for a fling, and then spends the next tap on stopping it.
  hand.element.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), { passive: false });
  hand.element.addEventListener("contextmenu", (event) => press && event.preventDefault());
  // Screen readers click without pressing.
  hand.element.addEventListener("click", (event) => {
    const card = cardAt(event.target);
    if (card && event.timeStamp - endedAt > 500) on.tap(nameOf(card));
  });
}
