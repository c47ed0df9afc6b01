/** A name that leads to its profile, in a new tab: the page that shows it has a seat to keep. */

import { hasProfile } from "../board/labels.js";
import { make } from "../site/dom.js";

/** @param {string} name */
export const profileOf = (name) => `/players/${encodeURIComponent(name)}/`;

/** @param {string} name @param {{label?: string, program?: boolean}} [options] */
export function nameLink(name, { label = name, program = false } = {}) {
  if (!hasProfile(name)) return make("span", "", label);
  const link = Object.assign(make("a", "player", label), { href: profileOf(name), target: "_blank" });
  return make("span", "", link, ...(program ? [" ", make("span", "badge", gettext("Program"))] : []));
}
