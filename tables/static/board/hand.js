/** A hand to pick from. Each card keeps its element, so focus survives a state and a card slides to its new place. */
import { cardElement } from "./cards.js";
import { fan } from "./fan.js";
import { flyFrom } from "./motion.js";

const HEIGHTS = { upper: "1", lower: "0", only: "var(--middle)" };

/**
 * @typedef {object} HandView
 * @property {string[][]} groups the cards in order, each combo apart
 * @property {Set<string>} selected
 * @property {Set<string> | null} playable the others are dimmed
 * @typedef {ReturnType<typeof createHand>} Hand
 */

/** `input.js` makes it listen. @param {HTMLElement} element @param {{dealtFrom?: Element}} options */
export function createHand(element, { dealtFrom } = {}) {
  const cards = () => /** @type {HTMLElement[]} */ ([...element.children]);

  /** @param {HandView} view */
  function draw({ groups, selected, playable }) {
    const focused = element.contains(document.activeElement) ? cards().findIndex((card) => card.tabIndex === 0) : -1;
    const old = new Map(cards().map((card) => [card.dataset.card, card]));
    const shown = groups.flat().map((name) => old.get(name) ?? cardElement(name, "button"));

    for (const card of old.values()) if (!shown.includes(card)) card.remove();
    for (const [place, card] of shown.entries()) {
      if (element.children[place] !== card) element.insertBefore(card, element.children[place] ?? null);
      const name = card.dataset.card ?? "";
      card.setAttribute("aria-pressed", String(selected.has(name)));
      card.classList.toggle("dim", playable !== null && !playable.has(name));
    }
    if (shown.length) arrange(shown, groups);

    const kept = shown.find((card) => old.has(card.dataset.card) && card.tabIndex === 0);
    const current = kept ?? shown[Math.max(0, Math.min(focused, shown.length - 1))];
    for (const card of shown) card.tabIndex = card === current ? 0 : -1;
    if (focused >= 0 && current && document.activeElement !== current) current.focus({ preventScroll: true });

    const dealt = shown.filter((card) => !old.has(card.dataset.card));
    if (dealtFrom) for (const [place, card] of dealt.entries()) flyFrom(card, dealtFrom, 15 * place);
  }

  /** @param {HTMLElement[]} shown @param {string[][]} groups */
  function arrange(shown, groups) {
    const rows = Number(getComputedStyle(element).getPropertyValue("--rows"));
    const sizes = groups.map((group) => group.length);
    const width = shown[0].offsetWidth;
    const places = fan(sizes, { width, room: element.clientWidth, rows });
    for (const [place, { x, row }] of places.entries()) {
      const [card, next] = [shown[place], places[place + 1]];
      const peek = next?.row === row ? Math.min(1, (next.x - x) / width) : 1;
      card.style.setProperty("--x", `${x}px`);
      card.style.setProperty("--up", HEIGHTS[row]);
      card.style.setProperty("--peek", peek.toFixed(2));
      card.classList.toggle("covered", peek < 1);
      card.classList.toggle("behind", row === "upper");
    }
  }

  return { element, cards, draw };
}
