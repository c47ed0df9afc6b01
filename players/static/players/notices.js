/** What may arrive on any page: the site's announcement, word of a restore, and the player's inbox. */

import { find, make, onClick, rebuild, toast } from "../site/dom.js";
import { connect } from "../site/socket.js";
import { keep, recall } from "../site/storage.js";
import { dateAndTime, fill } from "../site/words.js";
import { showInbox } from "./inbox.js";

/** @typedef {{type: "announcement", text: string, until: string?, ms_left: number, restored_to: string?}} Announcement */

const READ_KEPT = 10;

const read = () => recall("announcementsRead", /** @type {string[]} */ ([]));
/** @type {Record<string, string>} by what tells each from a later one */
let notices = {};
let lapse = 0;

function draw() {
  const card = find("#announcement");
  const [key, words] = Object.entries(notices).find(([each]) => !read().includes(each)) ?? [];
  const isNew = rebuild(card, [key, words], () => {
    if (!key || !words) return [];
    const button = Object.assign(make("button", "button", gettext("Got it")), { value: key });
    return [make("p", "grow", words), button];
  });
  // A table has no room for it during a deal.
  if (isNew && words && !card.offsetParent) toast(words);
}

/** @param {Announcement} announcement */
function announce({ text, until, ms_left, restored_to }) {
  notices = {};
  if (restored_to) {
    const words = gettext("The site was restored from a backup. Tables, chips and results went back to %(time)s.");
    notices[restored_to] = fill(words, { time: dateAndTime(new Date(restored_to)) });
  }
  if (until) notices[until] = text;
  draw();
  clearTimeout(lapse);
  if (until) lapse = setTimeout(announce, ms_left, { until: null, restored_to });
}

onClick("#announcement button", (button) => {
  keep("announcementsRead", [...read(), button.getAttribute("value")].slice(-READ_KEPT));
  draw();
});

/** @param {Announcement | import("./inbox.js").Inbox} message */
function hear(message) {
  if (message.type === "announcement") announce(message);
  else if (message.type === "state") showInbox(message);
}

export function listenForNotices() {
  // The lobby's own socket brings them.
  document.addEventListener("notice", (event) => hear(/** @type {CustomEvent} */ (event).detail));
  if (!document.body.matches(".in-lobby")) connect("me/", { message: hear, lost() {} }, { inBackground: true });
}
