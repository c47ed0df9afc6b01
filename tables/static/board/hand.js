/** A hand's cards on the screen. Each keeps its element, so focus survives a state and a card slides to its new place. */
import { cardElement } from "./cards.js";
import { kindOf } from "./combos.js";
import { fan, rowBreak } from "./fan.js";
import { flyFrom } from "./motion.js";

const HEIGHTS = { upper: "1", lower: "0", only: "var(--middle)" };

/**
 * @typedef {object} HandView
 * @property {string[][]} groups the cards in order, each combo apart
 * @property {Set<string>} selected
 * @property {Set<string> | null} playable the others are dimmed
 * @typedef {ReturnType<typeof createHand>} Hand
 */

/** @param {HTMLElement} element @param {{rules: Rules, dealtFrom?: Element}} options */
export function createHand(element, { rules, dealtFrom }) {
  const cards = () => /** @type {HTMLElement[]} */ ([...element.children]);
  /** @type {import("./fan.js").Slot[]} */
  let slots = [];
  /** @type {{card: HTMLElement, place: number} | null} */
  let carried = null;

  /** @param {HandView} view */
  function draw({ groups, selected, playable }) {
    const active = cards().find((card) => card === document.activeElement);
    const focused = active ? cards().indexOf(active) : -1;
    const old = new Map(cards().map((card) => [card.dataset.card, card]));
    const shown = groups.flat().map((name) => old.get(name) ?? cardElement(name, "button"));

    for (const card of old.values()) if (!shown.includes(card)) card.remove();
    for (const [place, card] of shown.entries()) {
      if (element.children[place] !== card) element.insertBefore(card, element.children[place] ?? null);
      const name = card.dataset.card ?? "";
      card.setAttribute("aria-pressed", String(selected.has(name)));
      card.classList.toggle("dim", playable !== null && !playable.has(name));
    }
    if (shown.length) {
      const twoRows = Number(getComputedStyle(element).getPropertyValue("--rows")) > 1;
      const cut = twoRows ? rowBreak(groups, (some) => kindOf(some, rules) !== null) : 0;
      slots = fan(groups, { width: shown[0].offsetWidth, room: element.clientWidth, cut });
      lay();
    }

    const kept = shown.find((card) => (active ? card === active : old.has(card.dataset.card) && card.tabIndex === 0));
    const current = kept ?? shown[Math.max(0, Math.min(focused, shown.length - 1))];
    for (const card of shown) card.tabIndex = card === current ? 0 : -1;
    if (focused >= 0 && current && document.activeElement !== current) current.focus({ preventScroll: true });

    const dealt = shown.filter((card) => !old.has(card.dataset.card));
    if (dealtFrom) flyFrom(dealt, dealtFrom, 15);
  }

  /** The others make way for a card that is being carried. */
  function lay() {
    const inOrder = cards().filter((card) => card !== carried?.card);
    if (carried?.card.isConnected) inOrder.splice(carried.place, 0, carried.card);
    const width = inOrder[0]?.offsetWidth;
    for (const [place, card] of inOrder.entries()) {
      const [{ x, row }, next] = [slots[place], slots[place + 1]];
      const peek = next?.row === row ? Math.min(1, (next.x - x) / width) : 1;
      const isCarried = card === carried?.card;
      card.style.setProperty("--x", `${x}px`);
      card.style.setProperty("--up", HEIGHTS[row]);
      card.style.setProperty("--peek", isCarried ? "1" : peek.toFixed(2));
      card.style.zIndex = String(isCarried ? slots.length : place);
      card.classList.toggle("carried", isCarried);
      card.classList.toggle("covered", peek < 1 && !isCarried);
      card.classList.toggle("behind", row === "upper" && !isCarried);
    }
  }

  /**
   * Show a card under a finger.
   * @param {HTMLElement} card @param {{x: number, y: number}} point
   * @returns {number} the place that it would take, which is its own while it is clear of the hand
   */
  function carry(card, { x, y }) {
    const { left, top, bottom } = element.getBoundingClientRect();
    const [width, height] = [card.offsetWidth, card.offsetHeight];
    const row = slots[0].row === "only" ? "only" : y < bottom - height ? "upper" : "lower";
    const places = [...slots.keys()].filter((place) => slots[place].row === row);
    const under = places.filter((place) => left + slots[place].x <= x).pop() ?? places[0];
    carried = { card, place: y < top - height / 2 ? cards().indexOf(card) : under };
    // It rides above the finger, which would hide its corner.
    card.style.setProperty("--carried-to", `${x - left - width / 2}px, ${y - bottom + height / 4}px`);
    lay();
    return carried.place;
  }

  function putDown() {
    carried = null;
    lay();
  }

  return { element, cards, draw, carry, putDown };
}
