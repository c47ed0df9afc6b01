import { find, make, rebuild, write } from "../site/dom.js";
import { fill, signedChips } from "../site/words.js";
import { labelOf } from "./labels.js";

export const SHORT_HAND = 3;

const places = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".seat")]);

/** You sit at the bottom; a watcher looks over seat 0's shoulder. @param {State} state @param {number} seat */
export const seatElement = (state, seat) => places[(seat - (state.you?.seat ?? 0) + 4) % 4];

/** @param {number} wins @param {number} needed */
export const winMarks = (wins, needed) => Array.from({ length: needed }, (_, n) => make("i", n < wins ? "won" : ""));

/** @param {Model} model */
export function drawSeats({ state, winsNeeded, receivedAt }) {
  const holding = performance.now() - receivedAt < (state.held?.ms_left ?? 0);
  for (const [number, seat] of state.seats.entries()) {
    const element = seatElement(state, number);
    const part = (/** @type {string} */ name) => find(`.${name}`, HTMLElement, element);
    const live = state.turn !== null;
    const tag = seat && live ? tagOf(seat) : "";
    element.classList.toggle("vacant", !seat);
    element.classList.toggle("to-move", state.turn?.seat === number);
    element.classList.toggle("resting", Boolean(live && seat?.passed));
    element.classList.toggle("short", Boolean(live && seat && seat.cards <= SHORT_HAND));
    part("face").dataset.initial = seat ? initial(seat) : "+";
    part("count").hidden = !live;
    write(part("count"), String(seat?.cards ?? ""));
    write(part("name"), ((seat || holding) && labelOf(state, number)) || gettext("Free seat"));
    write(part("tag"), tag);
    write(part("net"), seat?.net ? signedChips(seat.net) : "");
    write(part("rating"), seat ? standing(seat) : "");
    rebuild(part("wins"), seat?.wins ?? null, () => (seat ? winMarks(seat.wins, winsNeeded) : []));
    element.setAttribute("aria-label", seat ? spoken(seat, tag) : gettext("Free seat"));
  }
}

/** @param {Seat} seat */
const initial = ({ name }) =>
  (
    name
      .split(" ")
      .pop()
      ?.match(/^\p{L}/u)?.[0] ?? name[0]
  ).toUpperCase();

/** A bot's level or a player's rating. @param {Seat} seat */
function standing({ bot, rating, provisional }) {
  /** @type {Record<string, string>} */
  const levels = { easy: gettext("Easy"), normal: gettext("Normal"), expert: gettext("Expert") };
  return bot ? levels[bot] : rating === null ? "" : `★${rating}${provisional ? "?" : ""}`;
}

/** @param {Seat} seat */
function tagOf(seat) {
  const absence = seat.left ? gettext("Left") : seat.away ? gettext("Away") : "";
  const move = seat.passed ? gettext("Passed") : seat.cards === 1 ? gettext("Last card!") : "";
  return [absence, move].filter(Boolean).join(" · ");
}

/** @param {Seat} seat @param {string} tag */
function spoken(seat, tag) {
  const cards = fill(ngettext("%(count)s card", "%(count)s cards", seat.cards), { count: seat.cards });
  const wins = fill(ngettext("%(count)s win", "%(count)s wins", seat.wins), { count: seat.wins });
  return [seat.name, standing(seat), cards, wins, seat.net && signedChips(seat.net), tag].filter(Boolean).join(", ");
}
