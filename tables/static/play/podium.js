/** How a session ended: its winner among the blossom, and the others below. */

import { labelOf } from "../board/labels.js";
import { pointsInWords } from "../board/payments.js";
import { make } from "../site/dom.js";
import { fill, signedChips } from "../site/words.js";
import { nameLink } from "../tables/name_link.js";

/** @param {Seat} seat */
export function portrait({ avatar }) {
  const element = make("span", "portrait");
  element.dataset.avatar = avatar;
  return element;
}

/** The items of its list, best first. @param {Model} model */
export function podium({ state, rules }) {
  const seats = /** @type {Seat[]} */ (state.seats);
  const points = (/** @type {number} */ seat) => (rules.byPoints ? seats[seat].points : 0);
  const order = [...seats.keys()].sort((a, b) => points(b) - points(a) || seats[b].wins - seats[a].wins);
  return order.map((number) => {
    const seat = seats[number];
    const name = labelOf(state, number);
    const wins = fill(ngettext("%(count)s win", "%(count)s wins", seat.wins), { count: seat.wins });
    const item = make(
      "li",
      number === state.winner ? "winner" : "",
      portrait(seat),
      make(
        "span",
        "name",
        number === state.you?.seat
          ? fill(gettext("%(name)s (you)"), { name })
          : nameLink(seat.name, { label: name, program: seat.program }),
      ),
      make(
        "span",
        "haul",
        make("span", "", rules.byPoints ? pointsInWords(seat.points) : wins),
        state.stake ? make("strong", "amount", signedChips(seat.net)) : "",
        ratingChange(state.rating_changes?.[number] ?? null),
      ),
    );
    item.dataset.seat = String(number);
    return item;
  });
}

/** @param {number | null} points */
function ratingChange(points) {
  if (points === null) return "";
  const change = signedChips(points);
  const element = make("span", "rating-change", `★${change}`);
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", fill(gettext("Rating %(change)s"), { change }));
  return element;
}
