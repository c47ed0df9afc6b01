/** What a tap on a card does to the choice. */

/**
 * @typedef {object} Choice
 * @property {Set<string>} selected
 * @property {Set<string>} pickedAlong those of them that a tap on another card picked
 */

/** @param {string[][]} plays @param {Iterable<string>} cards */
const holding = (plays, cards) => plays.filter((play) => [...cards].every((card) => play.includes(card)));

/** @param {string[][]} plays @param {Set<string>} cards */
export const isAmong = (plays, cards) => holding(plays, cards).some((play) => play.length === cards.size);

/** @param {Choice} choice @param {string} card @param {{legal: string[][], following: boolean}} turn */
export function tap({ selected, pickedAlong }, card, { legal, following }) {
  const plays = holding(legal, [card]);
  const isAnswer = following && isAmong(legal, selected);
  // Many players go on to tap the rest of a play that one tap has picked. A second tap puts it back.
  if (pickedAlong.delete(card)) return;
  pickedAlong.clear();
  if (selected.has(card)) {
    if (isAnswer && plays.length === 1) selected.clear();
    else selected.delete(card);
    return;
  }
  // A card that cannot join a finished answer starts another.
  if (isAnswer && plays.length && !holding(plays, selected).length) selected.clear();
  selected.add(card);
  const completions = holding(plays, selected);
  for (const each of completions.length === 1 ? completions[0] : []) {
    if (!selected.has(each)) pickedAlong.add(each);
    selected.add(each);
  }
}
