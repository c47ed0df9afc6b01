import { get } from "./api.js";
import { write } from "./dom.js";
import { chips } from "./words.js";

const EVERY_MS = 5000;
const element = document.querySelector("#balance");

/** @returns {Promise<number | null>} null where it was not read */
export async function refreshBalance() {
  if (!element || document.hidden) return null;
  const me = await get("me/").catch(() => null);
  if (!me?.name) return null;
  write(element, chips(me.balance));
  return me.balance;
}

export function keepBalanceCurrent() {
  // The pages that many have open at once: a table hears of its own payouts, and the lobby's poll brings the balance.
  setInterval(refreshBalance, document.body.matches(".at-table, .in-lobby") ? 12 * EVERY_MS : EVERY_MS);
  document.addEventListener("visibilitychange", refreshBalance);
}
