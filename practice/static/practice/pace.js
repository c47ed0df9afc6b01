/** How long a page waits before a move that it knows beforehand. */

const [PLAY_MS, PASS_MS, HURRIED_MS] = [900, 500, 220];

/** @param {number} ms */
export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Before a state is shown. Someone who is out only watches. @param {State} next */
export const pause = ({ you, last }) => wait(!you?.hand.length ? HURRIED_MS : last?.cards.length ? PLAY_MS : PASS_MS);
