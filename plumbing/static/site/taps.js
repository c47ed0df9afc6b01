/** When the first of two taps opens, closes or replaces something, the second lands on what it was not meant for. */
import { keep, recall } from "./storage.js";

const [DOUBLE_MS, DOUBLE_PX] = [400, 24];

/** @param {{x: number, y: number}} point */
const controlAt = ({ x, y }) => document.elementFromPoint(x, y)?.closest("button, a, label, select, dialog") ?? null;

export function ignoreTapsThatFallThrough() {
  // The first tap may have been the one that opened this page.
  let last = recall("lastTap", { x: 0, y: 0, at: 0 });
  /** @type {Element | null | undefined} */
  let tapped;
  let [changed, stray, byFinger] = [false, false, false];

  function pressed(/** @type {PointerEvent} */ event) {
    const tap = { x: event.clientX, y: event.clientY, at: Date.now() };
    // Cards move as they are picked, and neighbours are picked in a hurry.
    changed = !tapped?.matches(".card") && (controlAt(last) !== tapped || Boolean(tapped?.matches("[data-one-tap]")));
    // A mouse counts its own clicks. Safari does not count a finger's.
    const again = Math.abs(tap.at - last.at) < DOUBLE_MS && Math.hypot(tap.x - last.x, tap.y - last.y) < DOUBLE_PX;
    byFinger = event.pointerType === "touch";
    stray = changed && again && byFinger;
    if (stray) event.stopImmediatePropagation();
    else [last, tapped] = [tap, controlAt(tap)];
  }

  function clicked(/** @type {MouseEvent} */ event) {
    if (!event.detail || !(byFinger ? stray : changed && event.detail > 1)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("pointerdown", pressed, { capture: true });
  addEventListener("click", clicked, { capture: true });
  addEventListener("pagehide", () => keep("lastTap", last));
}
