import { get } from "./api.js";
import { write } from "./dom.js";
import { chips } from "./words.js";

const EVERY_MS = 5000;
const element = document.querySelector("#balance");

export async function refreshBalance() {
  if (!element || document.hidden) return;
  const me = await get("me/").catch(() => null);
  if (me?.name) write(element, chips(me.balance));
}

export function keepBalanceCurrent() {
  // A table hears of its own payouts, and there are many open at once.
  setInterval(refreshBalance, document.body.classList.contains("at-table") ? 12 * EVERY_MS : EVERY_MS);
  document.addEventListener("visibilitychange", refreshBalance);
}
