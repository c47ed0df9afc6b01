/** Requests to the site's API. */

export class Refusal extends Error {
  /** @param {{code: string, message: string, table?: string}} body */
  constructor({ code, message, table }) {
    super(message);
    this.code = code;
    this.table = table;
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

/** Read each time: signing in replaces it. */
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/** @param {string} path @param {object} [body] */
export function post(path, body = {}) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  return get(path, { method: "POST", headers, body: JSON.stringify(body) });
}
