/** Hints: the first press asks the server for a turn's sensible moves, and each further press shows the next. */
import { cardName } from "../board/cards.js";
import { post } from "../site/api.js";
import { find, say } from "../site/dom.js";
import { attempt } from "../tables/actions.js";
import { isMyTurn } from "./selection.js";

/** @typedef {{cards: string[], why: string}} Hint */

/** @param {Model} model */
export const hintsAllowed = ({ state, scripted }) => !state.stake && !state.rated && !state.preset && !scripted;

/** @param {Model} model @param {(cards: string[]) => void} choose */
export function createHints(model, choose) {
  /** @type {{turn: number, moves: Hint[], shown: number}} */
  let known = { turn: 0, moves: [], shown: 0 };

  async function showNext() {
    if (known.turn !== model.state.turn?.id) {
      /** @type {Hint & {turn: number, others: Hint[]}} */
      const best = await post(`tables/${model.state.id}/hint/`);
      known = { turn: best.turn, moves: [best, ...best.others], shown: 0 };
      if (known.turn !== model.state.turn?.id) return;
    }
    const { cards, why } = known.moves[known.shown++ % known.moves.length];
    model.hinted = { turn: known.turn, cards, why };
    choose(cards);
    say([cards.map(cardName).join(", "), why].filter(Boolean).join(". "));
  }

  return () => hintsAllowed(model) && isMyTurn(model.state) && attempt(find("#hint"), showNext);
}
