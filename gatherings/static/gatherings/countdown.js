/** How long it is until a gathering starts. */
import { write } from "../site/dom.js";
import { fill } from "../site/words.js";
import { duration } from "./duration.js";

function drawCountdowns() {
  for (const element of document.querySelectorAll("[data-countdown]")) {
    const ms = Date.parse(element.getAttribute("data-countdown") ?? "") - Date.now();
    write(element, ms > 0 ? fill(gettext("in %(time)s"), { time: duration(ms) }) : gettext("starting now"));
  }
}

document.addEventListener("redrawn", drawCountdowns);
setInterval(drawCountdowns, 500);
drawCountdowns();
