/** The sheet that names a table's players in full, with the way to their profiles. A tap on a seat opens it too. */

import { standing } from "../board/seats.js";
import { find, make, onClick } from "../site/dom.js";
import { openSheet } from "../site/sheets.js";
import { nameLink } from "../tables/name_link.js";
import { portrait } from "./podium.js";

/** @param {Seat} seat @param {boolean} own */
function row(seat, own) {
  const about = make("p", "grow", nameLink(seat.name), make("br", ""), make("span", "muted small", standing(seat)));
  const report = make("button", "button small", gettext("Report"));
  Object.assign(report.dataset, { opens: "report", name: seat.name });
  return make("li", "", portrait(seat), about, seat.bot || own ? "" : report);
}

/** @param {Model} model */
export function bindPlayersSheet(model) {
  function draw() {
    const { seats, you } = model.state;
    find("#player-rows").replaceChildren(
      ...seats.flatMap((seat, number) => (seat ? row(seat, number === you?.seat) : [])),
    );
  }
  onClick('[data-opens="players"]', draw);
  onClick(".seat:not(.vacant, [data-place=bottom]) .avatar", () => {
    draw();
    openSheet(find("#players"));
  });
}
