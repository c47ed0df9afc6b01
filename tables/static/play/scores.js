/** The sheet with every finished deal's payments, for whoever missed a result. */

import { labelOf } from "../board/labels.js";
import { paymentItems } from "../board/payments.js";
import { get } from "../site/api.js";
import { find, make, onClick } from "../site/dom.js";
import { fill } from "../site/words.js";
import { attempt } from "../tables/actions.js";

/** @param {Model} model */
export function bindScores(model) {
  /** @param {number} number */
  const reviewLink = (number) =>
    Object.assign(make("a", "", gettext("Review")), {
      href: `/tables/${model.state.id}/deals/${number}/?review`,
      target: "_blank",
    });

  async function load() {
    /** @type {{deals: DealRecord[]}} */
    const { deals } = await get(`tables/${model.state.id}/record/`);
    const { state, rules } = model;
    const names = state.seats.map((_, seat) => labelOf(state, seat));
    const table = { names, rules, stake: state.stake, own: state.you?.seat };
    const parts = deals
      .reverse()
      .flatMap(({ number, payments, moves }) => [
        make(
          "div",
          "deal-head",
          make("h3", "", fill(gettext("Deal %(number)s"), { number })),
          moves.some(({ seat, by }) => seat === state.you?.seat && by === "player") ? reviewLink(number) : "",
        ),
        make("ul", "payments", ...paymentItems(payments, table)),
      ]);
    find("#score-deals").replaceChildren(...parts);
    find("#no-scores").hidden = deals.length > 0;
  }
  onClick('[data-opens="scores"]', (button) => attempt(button, load));
}
