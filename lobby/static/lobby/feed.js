/** Keeps the lobby current while it is visible. */
import { csrfToken } from "../site/api.js";
import { connect } from "../site/socket.js";
import { morph } from "./morph.js";

/** @typedef {{type: "lobby", parts: Record<string, (string | number)[]>} | {type: "sign_in_changed"}} News */

const LOOK_MS = 1000;

/**
 * The document hears `redrawn` after each change, and `notice` for each message that any page might get.
 * @param {HTMLFormElement} filters
 * @returns {() => void} to be called when a script changes one of them
 */
export function keepCurrent(filters) {
  /** @type {Record<string, string[]>} by element; a number in the news stands for one of these */
  const lines = {};
  const query = () => {
    const fields = [...new FormData(filters)].map(([name, value]) => [name, String(value)]);
    return new URLSearchParams([...fields, ["language", document.documentElement.lang]]);
  };

  /** @param {News} news */
  function hear(news) {
    if (news.type === "sign_in_changed") location.replace(`/?${query()}&signed-out`);
    else if (news.type === "lobby") redraw(news.parts);
    else document.dispatchEvent(new CustomEvent("notice", { detail: news }));
  }

  /** @param {Record<string, (string | number)[]>} parts */
  function redraw(parts) {
    for (const [id, changed] of Object.entries(parts)) {
      lines[id] = changed.map((line) => (typeof line === "number" ? lines[id][line] : line));
      const element = document.getElementById(id);
      if (element) morph(element, lines[id].join("\n"));
    }
    document.dispatchEvent(new Event("redrawn"));
  }

  const path = () => `lobby/?${query()}`;
  const { reopen } = connect(path, { message: hear, lost() {} }, { inBackground: true });
  // A socket keeps the filters and the sign-in that it opened with. Back, or another window, changes them unheard.
  let opened = path() + csrfToken();
  function follow() {
    if (opened !== path() + csrfToken()) reopen();
    opened = path() + csrfToken();
  }
  filters.addEventListener("change", () => {
    keepInAddress(filters);
    follow();
  });
  setInterval(follow, LOOK_MS);
  return follow;
}

/** For a reload, and for Back. @param {HTMLFormElement} filters */
function keepInAddress(filters) {
  const address = new URL(location.href);
  for (const { name, value } of filters.querySelectorAll("select")) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}
