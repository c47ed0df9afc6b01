/** Values kept in this browser, or for this page alone where storage is blocked or full. */

/** @type {Map<string, string>} */
const unsaved = new Map();

/**
 * @template Value
 * @param {string} name
 * @param {Value} fallback
 * @returns {Value}
 */
export function recall(name, fallback) {
  try {
    return JSON.parse(unsaved.get(name) ?? localStorage.getItem(name) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @param {string} name @param {unknown} value */
export function keep(name, value) {
  try {
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    unsaved.set(name, JSON.stringify(value));
  }
}

const A_YEAR = 365 * 24 * 3600;

/** In a cookie, so that pages arrive with it. @param {string} name @param {string} value */
export function tellTheServer(name, value) {
  // biome-ignore lint/suspicious/noDocumentCookie: Safari 15 has no cookieStore
  document.cookie = `${name}=${value}; path=/; max-age=${A_YEAR}; samesite=lax`;
}
