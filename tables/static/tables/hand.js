/** Drawing your hand. Each card keeps its element, so focus survives a state and a card slides to its new place. */
import { find } from "../site/dom.js";
import { prefers } from "../site/preferences.js";
import { cardElement, sorted } from "./cards.js";
import { grouped } from "./combos.js";
import { flyFrom } from "./motion.js";
import { isMyTurn } from "./selection.js";

const GROUP_GAP = 0.16; // of a card's width
const WIDEST_STEP = 0.8;
const ROOMY_STEP = 0.5;
const CLEAR_PX = 5;
const ONE_ROW_MOST = 8; // where the style sheet allows two rows

export const hand = find("#hand");

export const handCards = () => /** @type {HTMLElement[]} */ ([...hand.children]);

/** @param {Model} model */
export function drawHand({ state, rules, selected }) {
  const held = state.turn ? (state.you?.hand ?? []) : [];
  const groups = prefers("byCombo") ? grouped(held, rules) : [sorted(held, rules)];
  const focused = hand.contains(document.activeElement) ? handCards().findIndex((card) => card.tabIndex === 0) : -1;
  const old = new Map(handCards().map((element) => [element.dataset.card, element]));
  const elements = groups.flat().map((card) => old.get(card) ?? cardElement(card, "button"));

  for (const element of old.values()) if (!elements.includes(element)) element.remove();
  const playable = new Set(state.you?.legal.flat());
  for (const [place, element] of elements.entries()) {
    if (hand.children[place] !== element) hand.insertBefore(element, hand.children[place] ?? null);
    const card = element.dataset.card ?? "";
    element.setAttribute("aria-pressed", String(selected.has(card)));
    element.classList.toggle("dim", isMyTurn(state) && !playable.has(card));
  }
  arrange(elements, groups);

  const kept = elements.find((element) => old.has(element.dataset.card) && element.tabIndex === 0);
  const current = kept ?? elements[Math.max(0, Math.min(focused, elements.length - 1))];
  for (const element of elements) element.tabIndex = element === current ? 0 : -1;
  if (focused >= 0 && current && document.activeElement !== current) current.focus({ preventScroll: true });

  const dealt = elements.filter((element) => !old.has(element.dataset.card));
  for (const [place, element] of dealt.entries()) flyFrom(element, find("#pile"), 15 * place);
}

/** @param {HTMLElement[]} elements @param {string[][]} groups */
function arrange(elements, groups) {
  if (!elements.length) return;
  const [width, room] = [elements[0].offsetWidth, hand.clientWidth];
  const twoRows = getComputedStyle(hand).getPropertyValue("--rows").trim() === "2" && elements.length > ONE_ROW_MOST;
  const starts = groups.map((_, count) => groups.slice(0, count).flat().length);
  const half = Math.ceil(elements.length / 2);
  // Break between two combos where that leaves the rows nearly even.
  const cut = twoRows ? ([half, half - 1, half + 1].find((place) => starts.includes(place)) ?? half) : 0;
  for (const [row, cards] of [elements.slice(0, cut), elements.slice(cut)].entries()) {
    const gapsBefore = (/** @type {number} */ place) =>
      starts.filter((start) => start > row * cut && start <= row * cut + place).length;
    const [last, gaps] = [cards.length - 1, gapsBefore(cards.length - 1)];
    const { step, gap } = spacing(width, room, last, gaps);
    const left = (room - width - gap * gaps - step * last) / 2;
    for (const [place, element] of cards.entries()) {
      element.style.setProperty("--x", `${Math.round(left + step * place + gap * gapsBefore(place))}px`);
      element.style.setProperty("--up", twoRows ? String(1 - row) : "var(--middle)");
    }
  }
}

/**
 * The pixels from one card to the next, and the extra before a new combo. Combos stand clear where there is room.
 * @param {number} width of a card @param {number} room @param {number} steps @param {number} gaps
 */
function spacing(width, room, steps, gaps) {
  const widest = WIDEST_STEP * width;
  const apart = Math.min(widest, (room - width - gaps * (width + CLEAR_PX)) / Math.max(1, steps - gaps));
  if (apart >= ROOMY_STEP * width) return { step: apart, gap: width + CLEAR_PX - apart };
  const gap = GROUP_GAP * width;
  return { step: Math.min(widest, (room - width - gaps * gap) / Math.max(1, steps)), gap };
}
