/** What a button does: once however often it is tapped, and with a way on where it is refused. */

import { readMe, refillInWords, signedOut } from "../accounts/balance.js";
import { post, Refusal } from "../site/api.js";
import { find, toast } from "../site/dom.js";

const LEAVING_MS = 15_000; // then the next page is not coming, and a tap is meant

/** @type {WeakSet<Element>} */
const busy = new WeakSet();
let sittingDown = false;

/** Do a control's work once at a time, and show a refusal. @param {Element} control @param {() => Promise<unknown>} work */
export async function attempt(control, work) {
  if (busy.has(control)) return;
  busy.add(control);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await explain(error);
  } finally {
    busy.delete(control);
  }
}

/** Open a page. It lasts as long as this one is on its way out, so the control stays busy. @param {string} url */
export function go(url) {
  location.assign(url);
  return new Promise((resolve) => {
    addEventListener("pageshow", resolve, { once: true });
    setTimeout(resolve, LEAVING_MS);
  });
}

/** Sign a stranger in as a guest. Someone whom the page shows with an account does not mean to play as one. */
export async function beSomeone() {
  const suspension = document.querySelector(".suspension");
  if (suspension) throw new Refusal({ code: "suspended", message: suspension.textContent ?? "" });
  if (!document.querySelector(".balance")) await post("guest/");
  else if (signedOut(await readMe())) throw new Refusal({ code: "login_required", message: "" });
}

/** Take a seat and open its table. @param {string} path @param {object} [body] @param {string} [nickname] */
export const sitDown = (path, body, nickname) => enter(path, body, { nickname, at: "tables" });

/**
 * Ask for a place, as a guest if need be, and open the page that has the answer's id.
 * @param {string} path @param {object | undefined} body @param {{nickname?: string, at: string}} options
 */
export async function enter(path, body, { nickname, at }) {
  if (sittingDown) return;
  sittingDown = true;
  try {
    await beSomeone();
    if (nickname?.trim()) await post("me/name/", { name: nickname });
    await go(`/${at}/${(await post(path, body)).id}/`);
  } finally {
    sittingDown = false;
  }
}

/** @param {Refusal} refusal */
async function explain({ code, message, table, missing = 0 }) {
  if (code === "login_required") {
    const href = find(".sign-in", HTMLAnchorElement).href;
    return toast(gettext("You have been signed out."), { words: gettext("Sign in"), href });
  }
  if (code !== "already_seated" && code !== "insufficient_balance") return toast(message);
  const me = await readMe();
  const own = table ?? me?.table;
  if (code === "already_seated" && own) {
    return toast(message, { words: gettext("Back to your table"), href: `/tables/${own}/` });
  }
  if (code === "already_seated") return toast(message);
  const wouldDo = (me?.refill ?? 0) >= missing;
  const way =
    me?.refill_in_ms === 0 && wouldDo
      ? { words: gettext("Refill"), href: "/me/statement/" }
      : { words: gettext("Choose a lower stake"), href: "/#stakes" };
  toast(wouldDo ? `${message} ${refillInWords(me)}`.trim() : message, way);
}
