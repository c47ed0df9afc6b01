/** Requests to the site's API. */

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
