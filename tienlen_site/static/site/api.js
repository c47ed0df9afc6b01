import { toast } from "./dom.js";

export class Refusal extends Error {
  /** @param {{code: string, message: string}} body */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** @param {string} path @param {RequestInit} [options] @returns {Promise<any>} */
export async function get(path, options) {
  let reply, body;
  try {
    reply = await fetch(`/api/${path}`, options);
    body = await reply.json();
  } catch {
    throw new Refusal({ code: "offline", message: gettext("The site cannot be reached. Try again in a moment.") });
  }
  if (!reply.ok) throw new Refusal(body);
  return body;
}

/** @param {string} path @param {object} [body] */
export function post(path, body = {}) {
  // Read each time: signing in replaces the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  return get(path, { method: "POST", headers, body: JSON.stringify(body) });
}

/** Take a seat, as a guest if need be, and open its table. @param {string} path @param {object} [body] */
export async function sitDown(path, body) {
  await post("guest/");
  location.assign(`/tables/${(await post(path, body)).id}/`);
}

/** @type {WeakSet<Element>} */
const busy = new WeakSet();

/** Do a control's work once at a time, and show a refusal. @param {Element} control @param {() => Promise<unknown>} work */
export async function attempt(control, work) {
  if (busy.has(control)) return;
  busy.add(control);
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message);
  } finally {
    busy.delete(control);
  }
}
