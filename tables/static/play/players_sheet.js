/** The sheet that names a table's players in full, with the way to their profiles. A tap on a seat opens it too. */

import { standing } from "../board/seats.js";
import { find, make, onClick } from "../site/dom.js";
import { openSheet } from "../site/sheets.js";
import { nameLink } from "../tables/name_link.js";
import { portrait } from "./podium.js";

/** @param {Seat} seat @param {boolean} own @param {boolean} rated */
function row(seat, own, rated) {
  const about = make(
    "p",
    "grow",
    nameLink(seat.name),
    make("br", ""),
    make("span", "muted small", standing(seat, rated)),
  );
  const report = make("button", "button small", gettext("Report"));
  Object.assign(report.dataset, { opens: "report", name: seat.name });
  return make("li", "", portrait(seat), about, seat.bot || own ? "" : report);
}

/** @param {Model} model */
export function bindPlayersSheet(model) {
  function draw() {
    const { seats, you, rated } = model.state;
    find("#player-rows").replaceChildren(
      ...seats.flatMap((seat, number) => (seat ? row(seat, number === you?.seat, rated) : [])),
    );
  }
  onClick('[data-opens="players"]', draw);
  onClick(".seat:not(.vacant, [data-place=bottom])", () => {
    draw();
    openSheet(find("#players"));
  });
}
