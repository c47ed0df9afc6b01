/** Things that move. Under reduced motion nothing does. */
import { make } from "../site/dom.js";

const PETALS = 22;

const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @param {Element} element */
function middleOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** Show that elements came from another's place. @param {Element[]} elements @param {Element} origin */
export function flyFrom(elements, origin, msApart = 0) {
  if (prefersStillness() || !elements.length) return;
  const from = middleOf(origin);
  // All are measured before any moves, or each would cost a layout.
  const starts = elements.map((element) => {
    const [to, placed] = [middleOf(element), getComputedStyle(element).transform.replace("none", "translate(0)")];
    return {
      transform: `translate(${from.x - to.x}px, ${from.y - to.y}px) ${placed} scale(0.5)`,
      opacity: 0,
      offset: 0,
    };
  });
  for (const [place, element] of elements.entries()) {
    element.animate([starts[place]], { duration: 220, delay: place * msApart, easing: "ease-out", fill: "backwards" });
  }
}

/** @param {Element} element */
export function shake(element) {
  if (prefersStillness()) return;
  const frames = [0, -6, 5, -4, 2, 0].map((x) => ({ transform: `translate(${x}px, ${x / 2}px)` }));
  element.animate(frames, { duration: 240 });
}

/** @param {HTMLElement} sprite @param {Keyframe[]} frames @param {KeyframeAnimationOptions} timing */
function showOnce(sprite, frames, timing) {
  sprite.setAttribute("aria-hidden", "true");
  document.body.append(sprite);
  sprite.animate(frames, { ...timing, fill: "both" }).onfinish = () => sprite.remove();
}

/** A coin with a label, which rests at each end long enough to be read. @param {string} label @param {{from: Element, to: Element, delay: number}} way */
export function travel(label, { from, to, delay }) {
  if (prefersStillness()) return;
  const at = (/** @type {Element} */ end, /** @type {number} */ scale) => {
    const { x, y } = middleOf(end);
    return `translate(${Math.max(56, Math.min(innerWidth - 56, x))}px, ${y}px) translate(-50%, -50%) scale(${scale})`;
  };
  const frames = [
    { transform: at(from, 0.4), opacity: 0 },
    { transform: at(from, 1), opacity: 1, offset: 0.12 },
    { transform: at(from, 1), opacity: 1, offset: 0.4, easing: "ease-in-out" },
    { transform: at(to, 1.15), opacity: 1, offset: 0.64 },
    { transform: at(to, 1), opacity: 1, offset: 0.85 },
    { transform: at(to, 0.4), opacity: 0 },
  ];
  showOnce(make("p", "travelling", make("i", "chip"), label), frames, { duration: 1000, delay });
}

/** Apricot blossom, falling down the whole screen. */
export function shower() {
  if (prefersStillness()) return;
  for (let petal = 0; petal < PETALS; petal++) {
    const [x, drift, size] = [(100 * petal) / PETALS, 20 * Math.random() - 10, 0.5 + 0.7 * Math.random()];
    const frames = [
      { transform: `translate(${x}vw, -40px) scale(${size})` },
      { transform: `translate(${x + drift}vw, 100vh) scale(${size}) rotate(${40 * drift}deg)` },
    ];
    const timing = { duration: 1700 + 900 * Math.random(), delay: 1100 * Math.random(), easing: "ease-in" };
    showOnce(make("i", "petal"), frames, timing);
  }
}
