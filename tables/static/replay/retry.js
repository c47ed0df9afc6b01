/** A position of the player's, as they saw it, to try again before the better play is shown. */

import { sorted } from "../board/cards.js";
import { createHand } from "../board/hand.js";
import { listenToKeys, listenToPointer } from "../board/input.js";
import { find, onClick, write } from "../site/dom.js";
import { handsAt } from "./open_table.js";

/** Suits that make no other combo make no other idea. @param {string[]} cards */
const ranksOf = (cards) => `${cards.map((card) => card[0]).sort()}`;
/** @param {string[]} cards */
const spelt = (cards) => `${[...cards].sort()}`;

/**
 * @param {import("./open_table.js").Replay} replay
 * @param {{draw: (step: number, options: {faceUp: boolean}) => void}} table
 * @param {(move: number, found: boolean) => void} done
 */
export function createRetry({ record, frames, rules, seat }, table, done) {
  const hand = createHand(find("#hand"));
  /** @type {{move: number, cards: string[]} | null} */
  let better = null;
  /** @type {Set<string>} */
  let selected = new Set();
  const isLegal = () =>
    better !== null && frames[better.move].legal.some((play) => spelt(play) === spelt([...selected]));

  function draw() {
    const frame = better && frames[better.move];
    find(".replay").classList.toggle("trying", frame !== null);
    [hand.element.hidden, find("#retry").hidden, find("#stepper").hidden] = [!frame, !frame, Boolean(frame)];
    const held = better ? handsAt(record, better.move)[seat ?? 0] : [];
    hand.draw({ groups: [sorted(held, rules)], selected, playable: new Set(frame?.legal.flat()) });
    find("#play", HTMLButtonElement).disabled = !isLegal();
    find("#pass", HTMLButtonElement).disabled = !frame?.trick.length;
  }

  /** @param {string[]} cards */
  function answer(cards) {
    if (!better) return;
    const played = record.moves[better.move].cards;
    const onlySuitsDiffer = ranksOf(played) === ranksOf(better.cards);
    if (onlySuitsDiffer ? spelt(cards) === spelt(better.cards) : ranksOf(cards) === ranksOf(better.cards)) {
      return done(better.move, true);
    }
    const same = spelt(cards) === spelt(played);
    const words = same
      ? gettext("That is what you played. Look for something else.")
      : gettext("That is not the play that the review found. Try another.");
    write(find("#step-caption"), words);
    intents.choose([]);
  }

  /** @type {import("../board/input.js").Intents} */
  const intents = {
    choose(cards) {
      selected = new Set(cards);
      draw();
    },
    tap: (card) =>
      intents.choose(selected.has(card) ? [...selected].filter((each) => each !== card) : [...selected, card]),
    play() {
      const legal = isLegal();
      if (legal) answer([...selected]);
      return legal;
    },
    pass: () => better && frames[better.move].trick.length > 0 && answer([]),
    sort() {},
    hint() {},
  };
  listenToPointer(hand, intents);
  listenToKeys(hand, intents);
  onClick("#play", intents.play);
  onClick("#pass", intents.pass);
  onClick("#reveal", () => better && done(better.move, false));
  addEventListener("resize", draw);

  /** @param {{move: number, cards: string[]} | null} lesson none to stop */
  function set(lesson) {
    better = lesson;
    intents.choose([]);
    if (!lesson) return;
    table.draw(lesson.move, { faceUp: false });
    write(find("#step-caption"), gettext("This is what you saw. Find a better move than the one you made."));
    hand.cards()[0]?.focus({ preventScroll: true });
  }

  return { set };
}
