/** What every page does. */

import { keepBalanceCurrent } from "../accounts/balance.js";
import { listenForNotices } from "../players/notices.js";
import { attempt } from "../tables/actions.js";
import { post } from "./api.js";
import { find, onClick, write } from "./dom.js";
import { bindSwitches } from "./preferences.js";
import { bindSheets } from "./sheets.js";
import { ignoreTapsThatFallThrough } from "./taps.js";
import { dateAndTime } from "./words.js";

const MAIL_WAITS_MS = [2000, 3000, 7000, 20_000, 30_000, 60_000];
const SETTLED_MS = 2000; // after which a page has what it needs of the network

ignoreTapsThatFallThrough();
bindSwitches();
bindSheets();
keepBalanceCurrent();
showLocalTimes();
document.addEventListener("redrawn", showLocalTimes);
listenForMailTrouble();
// An error page is made without the request, and asks nothing more of a site that is in trouble.
if (document.querySelector("#menu")) {
  listenForNotices();
  addEventListener("load", () => setTimeout(keepAnOfflinePage, SETTLED_MS));
}

onClick("[data-refill]", (button) =>
  attempt(button, async () => {
    await post("me/refill/");
    button.toggleAttribute("disabled", true);
    location.reload();
  }),
);

/** Only where the page is secure. The address changes with whatever the offline page shows, which renews it. */
function keepAnOfflinePage() {
  const edition = { language: document.documentElement.lang, name: find(".brand").textContent, at: import.meta.url };
  navigator.serviceWorker?.register(`/service-worker.js?${new URLSearchParams(edition)}`).catch(() => {});
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) write(time, dateAndTime(new Date(time.dateTime)));
}

/** Mail leaves after the page that announced it. */
async function listenForMailTrouble() {
  const notice = document.querySelector("#mail-trouble[data-ask]");
  if (!(notice instanceof HTMLElement)) return;
  for (const ms of MAIL_WAITS_MS) {
    await new Promise((resolve) => setTimeout(resolve, ms));
    const news = await fetch(notice.dataset.ask ?? "")
      .then((reply) => reply.json())
      .catch(() => null);
    if (!news) continue;
    write(notice, news.trouble);
    notice.hidden = !news.trouble;
    if (news.trouble) document.querySelector(".notice.on-its-way")?.remove();
  }
}
