const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Show that an element came from another's place. @param {Element} element @param {Element} origin */
export function flyFrom(element, origin, delay = 0) {
  if (prefersStillness()) return;
  const [from, to] = [origin.getBoundingClientRect(), element.getBoundingClientRect()];
  const x = from.left + from.width / 2 - (to.left + to.width / 2);
  const y = from.top + from.height / 2 - (to.top + to.height / 2);
  const placed = getComputedStyle(element).transform.replace("none", "translate(0)");
  const start = { transform: `translate(${x}px, ${y}px) ${placed} scale(0.5)`, opacity: 0, offset: 0 };
  element.animate([start], { duration: 220, delay, easing: "ease-out", fill: "backwards" });
}

/** @param {Element} element */
export function shake(element) {
  if (prefersStillness()) return;
  const frames = [0, -6, 5, -4, 2, 0].map((x) => ({ transform: `translate(${x}px, ${x / 2}px)` }));
  element.animate(frames, { duration: 240 });
}
