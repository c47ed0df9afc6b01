import { keep, recall } from "./storage.js";

const DEFAULTS = {
  get dark() {
    return document.documentElement.dataset.dark === "true";
  },
  fourColours: false,
  largeCards: false,
  sound: true,
  get buzz() {
    return !matchMedia("(prefers-reduced-motion: reduce)").matches;
  },
  autoPass: true,
  chat: true,
  fast: false,
};

/** @typedef {keyof typeof DEFAULTS} Preference */

/** @param {Preference} name */
export const prefers = (name) => recall(name, DEFAULTS[name]);

/** @param {Preference} name @param {boolean} value */
export function prefer(name, value) {
  keep(name, value);
  document.documentElement.dataset[name] = String(value);
  document.dispatchEvent(new Event("preference"));
}

export function bindSwitches() {
  for (const input of document.querySelectorAll("input")) {
    const name = /** @type {Preference | undefined} */ (input.dataset.preference);
    if (!name) continue;
    input.checked = prefers(name);
    input.addEventListener("change", () => prefer(name, input.checked));
  }
}
