import { fill } from "../site/words.js";

const DAY_SECONDS = 24 * 3600;

/** Such as 4:05, 1:04:05 or 3 days. @param {number} ms */
export function duration(ms) {
  const seconds = Math.ceil(ms / 1000);
  const count = Math.round(seconds / DAY_SECONDS);
  if (seconds >= 2 * DAY_SECONDS) return fill(ngettext("%(count)s day", "%(count)s days", count), { count });
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const [first, ...rest] = [...(hours ? [hours] : []), minutes, seconds % 60];
  return [first, ...rest.map((part) => String(part).padStart(2, "0"))].join(":");
}
