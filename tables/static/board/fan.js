/** Where each card of a hand lies. */

const GROUP_GAP = 0.16; // of a card's width
const WIDEST_STEP = 0.8;
const ROOMY_STEP = 0.5;
const CLEAR_PX = 5;
const ONE_ROW_MOST = 8;

/**
 * @param {number[]} groups how many cards each combo has
 * @param {{width: number, room: number, rows: number}} space a card's pixels, the hand's, and the rows allowed
 * @returns {{x: number, row: "only" | "upper" | "lower"}[]}
 */
export function fan(groups, { width, room, rows }) {
  const before = (/** @type {number} */ count) => groups.slice(0, count).reduce((sum, size) => sum + size, 0);
  const [count, starts] = [before(groups.length), groups.map((_, place) => before(place))];

  /** @param {"only" | "upper" | "lower"} row @param {number} first @param {number} length */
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

  if (rows < 2 || count <= ONE_ROW_MOST) return lay("only", 0, count);
  const half = Math.ceil(count / 2);
  // Break between two combos where that leaves the rows nearly even.
  const cut = [half, half - 1, half + 1].find((place) => starts.includes(place)) ?? half;
  return [...lay("upper", 0, cut), ...lay("lower", cut, count - cut)];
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
