/**
 * An element that the template is known to hold.
 * @template {Element} [Kind=HTMLElement]
 * @param {string} selector
 * @param {new () => Kind} [_kind] only tells the type checker what to expect
 * @param {ParentNode} [within]
 * @returns {Kind}
 */
export function find(selector, _kind, within = document) {
  const element = within.querySelector(selector);
  if (!element) throw new Error(`The page has no ${selector}`);
  return /** @type {Kind} */ (element);
}

/**
 * Strings become text nodes, so nothing that a person typed is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Leaves equal text alone, so that screen readers do not say it again. @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Rebuild an element only when `key` changes. @param {HTMLElement} element @param {unknown} key @param {() => Node[]} build */
export function rebuild(element, key, build) {
  const text = JSON.stringify(key);
  if (element.dataset.key === text) return false;
  element.dataset.key = text;
  element.replaceChildren(...build());
  return true;
}

/** Also hears elements that are added later. @param {string} selector @param {(element: HTMLElement) => void} handle */
export function onClick(selector, handle) {
  document.addEventListener("click", ({ target }) => {
    const element = target instanceof Element && target.closest(selector);
    if (element instanceof HTMLElement) handle(element);
  });
}

let toastTimer = 0;

/** @param {string} message @param {{words: string, href: string}} [way] a link to what can be done about it */
export function toast(message, way) {
  const toastElement = find("#toast");
  // An open dialog covers all that is outside it.
  const parent = document.querySelector("dialog[open]") ?? document.querySelector("[data-toasts]") ?? document.body;
  if (toastElement.parentNode !== parent) parent.prepend(toastElement);
  toastElement.textContent = message;
  if (way) toastElement.append(" ", Object.assign(make("a", "", way.words), { href: way.href }));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toastElement.replaceChildren(), way ? 15_000 : 4000);
}

/** What the template gave with `json_script`. @param {string} selector */
export const readJson = (selector) => JSON.parse(find(selector).textContent ?? "");

const LINES_KEPT = 12;

/** To a screen reader, on a page that has an announcer. @param {string} words */
export function say(words) {
  const log = find("#announcer");
  if (words) log.append(make("p", "", words));
  if (log.children.length > LINES_KEPT) log.children[0].remove();
}
