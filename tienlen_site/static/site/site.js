/** What every page does. */

import { keepBalanceCurrent } from "../accounts/balance.js";
import { attempt } from "../tables/actions.js";
import { post } from "./api.js";
import { onClick, write } from "./dom.js";
import { bindSwitches } from "./preferences.js";
import { bindSheets } from "./sheets.js";
import { ignoreTapsThatFallThrough } from "./taps.js";
import { dateAndTime } from "./words.js";

const MAIL_WAITS_MS = [2000, 3000, 7000, 20_000, 30_000, 60_000];

ignoreTapsThatFallThrough();
bindSwitches();
bindSheets();
keepBalanceCurrent();
showLocalTimes();
document.addEventListener("redrawn", showLocalTimes);
listenForMailTrouble();

onClick("[data-refill]", (button) =>
  attempt(button, async () => {
    await post("me/refill/");
    button.toggleAttribute("disabled", true);
    location.reload();
  }),
);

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
