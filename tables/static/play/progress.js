/** How far a table has got, and what lies between two of its states. */

/** @param {State} state */
export const isOver = (state) => state.status === "finished" || state.status === "settled";

/** Of the session once it is over, which may be nobody; until then, of the deal. @param {State} state */
export const winnerShown = (state) => (isOver(state) ? state.winner : state.result?.winner);

/** A turn is also given anew when someone takes a bot's seat. @param {State} before @param {State} state */
export const hasMoved = (before, state) =>
  state.deal === before.deal &&
  state.turn?.id !== before.turn?.id &&
  state.ending !== "stopped" &&
  JSON.stringify([before.last, before.turn?.seat]) !== JSON.stringify([state.last, state.turn?.seat]);

/** Of a deal, or of the session. @param {State} before @param {State} state */
export const hasNewResult = (before, state) =>
  (state.result !== null && (!before.result || state.deal !== before.deal)) || (isOver(state) && !isOver(before));
