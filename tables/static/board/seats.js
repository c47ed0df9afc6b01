/** The ring of seats: who sits where, what they hold, whose turn it is and what they say. */
import { find, make, rebuild, write } from "../site/dom.js";
import { fill, signedChips } from "../site/words.js";
import { nicknameIn } from "./labels.js";
import { pointsInBrief, pointsInWords } from "./payments.js";

export const SHORT_HAND = 3;
/** By the size of the table. Play goes anticlockwise, as it does in Vietnam. @type {Record<number, string[]>} */
const PLACES = { 2: ["bottom", "top"], 3: ["bottom", "right", "left"], 4: ["bottom", "right", "top", "left"] };
const SHORT_NAME = 9;
const BUBBLE_MS = 4000;

/**
 * @typedef {object} SeatsView
 * @property {(Seat | null)[]} seats
 * @property {string[]} labels a free seat's is empty, unless it is held for someone
 * @property {number} viewpoint the seat at the bottom
 * @property {number | null} mover null outside a deal
 * @property {boolean} [rated] only then are ratings shown
 * @typedef {{seat: number, seconds: number, share: number, hurry: boolean}} Countdown
 */

/** @param {number} wins @param {number} needed */
export const winMarks = (wins, needed) => Array.from({ length: needed }, (_, n) => make("i", n < wins ? "won" : ""));

/**
 * @param {HTMLElement} element at whose start they go
 * @param {{winsNeeded: number, size?: number, placeNames?: string[]}} options no wins are needed where points count
 */
export function createSeats(element, { winsNeeded, size = 4, placeNames = [] }) {
  const places = PLACES[size].map(emptyPlace);
  element.dataset.size = String(size);
  element.prepend(...places);
  let bottom = 0;
  /** @type {Map<HTMLElement, number>} */
  const bubbleTimers = new Map();
  const at = (/** @type {number} */ seat) => places[(seat - bottom + places.length) % places.length];

  /** @param {SeatsView} view */
  function draw({ seats, labels, viewpoint, mover, rated = false }) {
    bottom = viewpoint;
    for (const [number, seat] of seats.entries()) {
      const [place, live] = [at(number), mover !== null];
      const part = (/** @type {string} */ name) => find(`.${name}`, HTMLElement, place);
      const tag = seat && live ? tagOf(seat, placeNames) : "";
      const placed = Boolean(live && seat?.place);
      place.classList.toggle("vacant", !seat);
      place.classList.toggle("to-move", mover === number);
      place.classList.toggle("resting", Boolean(live && seat?.passed) || placed);
      place.classList.toggle("placed", placed);
      place.classList.toggle("frozen", Boolean(seat?.frozen));
      place.classList.toggle("short", Boolean(live && seat && !placed && seat.cards <= SHORT_HAND));
      if (seat) part("face").dataset.avatar = seat.avatar;
      else part("face").removeAttribute("data-avatar");
      if (mover !== number) write(part("face"), seat ? "" : "+");
      part("count").hidden = !live || !seat?.cards;
      write(part("count"), String(seat?.cards ?? ""));
      write(part("name"), labels[number] || gettext("Free seat"));
      part("name").classList.toggle("long", labels[number].length > SHORT_NAME);
      part("level").dataset.level = seat?.bot ?? "";
      write(part("tag"), tag);
      write(
        part("net"),
        !seat ? "" : winsNeeded ? (seat.net ? signedChips(seat.net) : "") : pointsInBrief(seat.points),
      );
      write(part("rating"), seat && !seat.bot ? standing(seat, rated) : "");
      part("rating").classList.toggle("starred", Boolean(seat?.rating));
      rebuild(part("wins"), seat?.wins ?? null, () => (seat ? winMarks(seat.wins, winsNeeded) : []));
      place.setAttribute("aria-label", seat ? spoken(seat, { tag, winsNeeded, rated }) : gettext("Free seat"));
    }
  }

  /** @param {Countdown | null} clock */
  function drawClock(clock) {
    for (const place of places) {
      const [face, own] = [find(".face", HTMLElement, place), clock && at(clock.seat) === place ? clock : null];
      write(face, own ? String(own.seconds) : place.classList.contains("vacant") ? "+" : "");
      place.style.setProperty("--left", own ? own.share.toFixed(2) : "0");
      place.classList.toggle("hurry", own?.hurry ?? false);
    }
  }

  /** @param {number} seat @param {string} words @param {string} [picture] the name of a reaction's, shown with them */
  function say(seat, words, picture) {
    const bubble = find(".bubble", HTMLElement, at(seat));
    const drawing = make("i", "");
    drawing.dataset.reaction = picture;
    bubble.classList.toggle("pictured", Boolean(picture));
    bubble.replaceChildren(picture ? drawing : "", make("span", "", words));
    clearTimeout(bubbleTimers.get(bubble));
    bubbleTimers.set(bubble, setTimeout(write, BUBBLE_MS, bubble, ""));
  }

  return { at, draw, drawClock, say };
}

/** @param {string} where */
function emptyPlace(where) {
  const spans = (/** @type {string[]} */ ...names) => names.map((name) => make("span", name));
  const about = make("div", "about", make("p", "name"), make("p", "score", ...spans("wins", "net", "rating")));
  const parts = [make("div", "avatar", ...spans("face", "level")), about, ...spans("count", "tag", "bubble")];
  for (const part of parts) part.setAttribute("aria-hidden", "true"); // the seat's own label says it all
  const place = make("div", "seat", ...parts);
  place.dataset.place = where;
  place.setAttribute("role", "group");
  return place;
}

/**
 * A bot's level, a player's rating, or the mark of a program or of a guest who has a nickname.
 * @param {Seat} seat @param {boolean} rated
 */
export function standing({ name, bot, program, rating, provisional }, rated) {
  if (program) return gettext("Program");
  /** @type {Record<string, string>} */
  const levels = { easy: gettext("Easy bot"), normal: gettext("Normal bot"), expert: gettext("Expert bot") };
  if (bot) return levels[bot];
  if (rating === null) return nicknameIn(name) ? gettext("Guest") : "";
  return rated ? `★${rating}${provisional ? "?" : ""}` : "";
}

/** @param {Seat} seat @param {string[]} placeNames */
function tagOf(seat, placeNames) {
  if (seat.place) return seat.frozen ? gettext("Frozen") : placeNames[seat.place - 1];
  if (seat.away) return seat.left ? gettext("Left") : gettext("Away");
  return seat.passed ? gettext("Passed") : seat.cards === 1 ? gettext("Last card!") : "";
}

/** @param {Seat} seat @param {{tag: string, winsNeeded: number, rated: boolean}} table */
function spoken(seat, { tag, winsNeeded, rated }) {
  const cards = fill(ngettext("%(count)s card", "%(count)s cards", seat.cards), { count: seat.cards });
  const wins = fill(ngettext("%(count)s win", "%(count)s wins", seat.wins), { count: seat.wins });
  const score = winsNeeded ? wins : pointsInWords(seat.points);
  return [seat.name, standing(seat, rated), cards, score, seat.net && signedChips(seat.net), tag]
    .filter(Boolean)
    .join(", ");
}
