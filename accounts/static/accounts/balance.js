/** The header's chips, and whether the account that the page was made for is still signed in. */
import { get } from "../site/api.js";
import { find, write } from "../site/dom.js";
import { chips, dateAndTime, fill } from "../site/words.js";

const EVERY_MS = 5000;
const MINUTE_MS = 60_000;

/** @typedef {{name: string | null, guest: boolean, balance: number, table: string | null, refill?: number, refill_in_ms?: number}} Me */

/** @param {Me | null} me */
export const signedOut = (me) => me !== null && (me.name === null || me.guest);

/** Also brings the header up to date. @returns {Promise<Me | null>} null where it could not be read */
export async function readMe() {
  /** @type {Me | null} */
  const me = await get("me/").catch(() => null);
  if (me && document.querySelector(".balance")) {
    write(find("#balance"), chips(me.balance));
    find(".balance").hidden = signedOut(me);
    find(".sign-in").hidden = !signedOut(me);
  }
  return me;
}

export function keepBalanceCurrent() {
  if (!document.querySelector(".balance")) return;
  const refresh = () => document.hidden || readMe();
  // The pages that many have open at once: a table hears of its own payouts, and the lobby is sent the balance.
  setInterval(refresh, document.body.matches(".at-table, .in-lobby") ? 12 * EVERY_MS : EVERY_MS);
  document.addEventListener("visibilitychange", refresh);
}

/** For a player who is short of chips; for others, none. @param {Me | null} me */
export function refillInWords(me) {
  if (me?.refill_in_ms === undefined) return "";
  if (!me.refill_in_ms) return gettext("A refill is waiting for you.");
  const at = new Date(Math.ceil((Date.now() + me.refill_in_ms) / MINUTE_MS) * MINUTE_MS);
  return fill(gettext("Your next refill is due on %(time)s."), { time: dateAndTime(at) });
}
