/** A position of the player's, as they saw it, to try again before the better play is shown. */

import { createHolding } from "../board/holding.js";
import { isAmong } from "../board/picking.js";
import { find, onClick, write } from "../site/dom.js";
import { handsAt } from "./open_table.js";

/** Suits that make no other combo make no other idea. @param {string[]} cards */
const ranksOf = (cards) => `${cards.map((card) => card[0]).sort()}`;
/** @param {string[]} cards */
const spelt = (cards) => `${[...cards].sort()}`;

/**
 * @param {import("./open_table.js").Replay} replay
 * @param {{draw: (step: number, options: {faceUp: boolean}) => void}} table
 * @param {(move: number, found: string[] | null) => void} done
 */
export function createRetry({ table: id, record, frames, rules, seat }, table, done) {
  /** @type {{move: number, cards: string[]} | null} */
  let better = null;
  const holding = createHolding(find("#hand"), { rules, play, changed: draw, shortcuts: { p: pass } });
  const isLegal = () => better !== null && isAmong(frames[better.move].legal, holding.selected);

  function draw() {
    const frame = better && frames[better.move];
    find(".replay").classList.toggle("trying", frame !== null);
    [holding.element.hidden, find("#retry").hidden, find("#stepper").hidden] = [!frame, !frame, Boolean(frame)];
    holding.draw();
    find("#play", HTMLButtonElement).disabled = !isLegal();
    find("#pass", HTMLButtonElement).disabled = !frame?.trick.length;
  }

  /** @param {string[]} cards */
  function answer(cards) {
    if (!better) return;
    const played = record.moves[better.move].cards;
    const onlySuitsDiffer = ranksOf(played) === ranksOf(better.cards);
    if (onlySuitsDiffer ? spelt(cards) === spelt(better.cards) : ranksOf(cards) === ranksOf(better.cards)) {
      return done(better.move, cards);
    }
    const same = spelt(cards) === spelt(played);
    const words = same
      ? gettext("That is what you played. Look for something else.")
      : gettext("That is not the play that the review found. Try another.");
    write(find("#step-caption"), words);
    holding.choose([]);
  }

  function play() {
    const legal = isLegal();
    if (legal) answer([...holding.selected]);
    return legal;
  }

  function pass() {
    if (better && frames[better.move].trick.length) answer([]);
  }

  onClick("#play", play);
  onClick("#pass", pass);
  onClick("#reveal", () => better && done(better.move, null));

  /** @param {{move: number, cards: string[]} | null} lesson none to stop */
  function set(lesson) {
    better = lesson;
    const { legal = [], trick = [] } = lesson ? frames[lesson.move] : {};
    const cards = lesson ? handsAt(record, lesson.move)[seat ?? 0] : [];
    const deal = `${id} ${record.number}`;
    holding.take({ deal, cards, legal, following: trick.length > 0, toMove: true, turn: lesson?.move });
    holding.choose([]);
    if (!lesson) return;
    table.draw(lesson.move, { faceUp: false });
    write(find("#step-caption"), gettext("This is what you saw. Find a better move than the one you made."));
    find(".card", HTMLElement, holding.element).focus({ preventScroll: true });
  }

  return { set };
}
