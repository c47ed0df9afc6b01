/** Where each card of a hand lies. */

const GROUP_GAP = 0.16; // of a card's width
const WIDEST_STEP = 0.8;
const ROOMY_STEP = 0.5;
const CLEAR_PX = 5;
const ROOMY_ROW = 8;

/** @typedef {{x: number, row: "only" | "upper" | "lower"}} Slot */

/** @param {string[][]} groups */
const startsOf = (groups) => groups.map((_, place) => groups.slice(0, place).flat().length);

/**
 * How many cards go in the upper of two rows; none where one row holds them all.
 * It never parts a group that is a combo, or neighbours of one rank. Other combos stay whole where the rows have room.
 * @param {string[][]} groups @param {(cards: string[]) => boolean} isCombo
 */
export function rowBreak(groups, isCombo) {
  const [cards, starts] = [groups.flat(), startsOf(groups)];
  if (cards.length <= ROOMY_ROW) return 0;
  const groupAt = (/** @type {number} */ place) => groups[starts.filter((start) => start <= place).length - 1];
  /** @param {number} cut */
  function cost(cut) {
    const longer = Math.max(cut, cards.length - cut);
    const crowding = 10 * Math.max(0, longer - ROOMY_ROW) + longer;
    if (starts.includes(cut)) return crowding;
    if (isCombo(groupAt(cut)) || cards[cut - 1][0] === cards[cut][0]) return 1000 + crowding;
    const across = [cut - 2, cut - 1].filter((from) => from >= 0).map((from) => cards.slice(from, from + 3));
    return crowding + (across.some(isCombo) ? 8 : 3);
  }
  const cuts = cards.map((_, place) => cards.length - place).slice(1);
  return cuts.reduce((best, cut) => (cost(cut) < cost(best) ? cut : best));
}

/**
 * @param {string[][]} groups
 * @param {{width: number, room: number, cut: number}} space a card's pixels, the hand's, and the cards of an upper row
 * @returns {Slot[]}
 */
export function fan(groups, { width, room, cut }) {
  const [count, starts] = [groups.flat().length, startsOf(groups)];

  /** @param {Slot["row"]} row @param {number} first @param {number} length */
  function lay(row, first, length) {
    const gapsBefore = (/** @type {number} */ place) =>
      starts.filter((start) => start > first && start <= first + place).length;
    const [last, gaps] = [length - 1, gapsBefore(length - 1)];
    const { step, gap } = spacing(width, room, last, gaps);
    const left = (room - width - gap * gaps - step * last) / 2;
    return Array.from({ length }, (_, place) => ({
      x: Math.round(left + step * place + gap * gapsBefore(place)),
      row,
    }));
  }

  return cut ? [...lay("upper", 0, cut), ...lay("lower", cut, count - cut)] : lay("only", 0, count);
}

/**
 * The pixels from one card to the next, and the extra before a new combo. Combos stand clear where there is room.
 * @param {number} width of a card @param {number} room @param {number} steps @param {number} gaps
 */
function spacing(width, room, steps, gaps) {
  const widest = WIDEST_STEP * width;
  const apart = Math.min(widest, (room - width - gaps * (width + CLEAR_PX)) / Math.max(1, steps - gaps));
  if (apart >= ROOMY_STEP * width) return { step: apart, gap: width + CLEAR_PX - apart };
  const gap = GROUP_GAP * width;
  return { step: Math.min(widest, (room - width - gaps * gap) / Math.max(1, steps)), gap };
}
