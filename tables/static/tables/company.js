/** The sheet that names a table's players in full, with the way to their profiles. A tap on a seat opens it too. */
import { find, make, onClick } from "../site/dom.js";
import { openSheet } from "../site/sheets.js";
import { nameLink } from "./name_link.js";
import { portrait } from "./podium.js";
import { standing } from "./seats.js";

/** @param {() => (Seat | null)[]} seats */
export function bindCompany(seats) {
  const row = (/** @type {Seat} */ seat) =>
    make("li", "", portrait(seat), make("p", "grow", nameLink(seat.name)), make("span", "muted small", standing(seat)));
  const draw = () => find("#player-rows").replaceChildren(...seats().flatMap((seat) => (seat ? row(seat) : [])));
  onClick('[data-opens="players"]', draw);
  onClick(".seat:not(.vacant, [data-place=bottom]) .avatar", () => {
    draw();
    openSheet(find("#players"));
  });
}
