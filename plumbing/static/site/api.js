/** Requests to the site's API. */

import { toast } from "./dom.js";
import { fill } from "./words.js";

const LONGEST_WAIT_SECONDS = 60;
const TRIES = 4;
const COOKIE_LAG_MS = 1000;
const LOOK_MS = 50;

export class Refusal extends Error {
  /** @param {{code: string, message: string, table?: string, missing?: number}} body */
  constructor({ code, message, table, missing }) {
    super(message);
    this.code = code;
    this.table = table;
    this.missing = missing;
  }
}

/**
 * A request that was not begun, and is told how long to wait, is sent again by itself.
 * @param {string} path @param {RequestInit} [options] @returns {Promise<any>}
 */
export async function get(path, options, tries = TRIES) {
  let reply, body;
  try {
    reply = await fetch(`/api/${path}`, options);
    body = await reply.json();
  } catch {
    throw new Refusal({ code: "offline", message: gettext("The site cannot be reached. Try again in a moment.") });
  }
  if (reply.ok) return body;
  const seconds = Number(reply.headers.get("Retry-After"));
  if (!seconds || seconds > LONGEST_WAIT_SECONDS || tries === 1) throw new Refusal(body);
  // With jitter, as a whole family may have been told the same.
  for (let left = seconds + Math.round(2 * Math.random()); left > 0; left--) {
    if (options) toast(fill(gettext("The site needs a moment. Trying again in %(seconds)s s."), { seconds: left }));
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  return get(path, options, tries - 1);
}

/** Read each time: signing in replaces it. */
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/** @param {string} path @param {object} [body] */
export async function post(path, body = {}) {
  /** @param {string} token */
  const send = (token) => {
    const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
    return get(path, { method: "POST", headers, body: JSON.stringify(body) });
  };
  const token = csrfToken();
  try {
    return await send(token);
  } catch (error) {
    if (error instanceof Refusal && error.code === "csrf_failed" && (await isReplaced(token))) return send(csrfToken());
    throw error;
  }
}

/** Safari sends a new cookie at once, but may show it to scripts a moment later. @param {string} token */
async function isReplaced(token) {
  for (let waited = 0; waited < COOKIE_LAG_MS && csrfToken() === token; waited += LOOK_MS) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
  }
  return csrfToken() !== token;
}
