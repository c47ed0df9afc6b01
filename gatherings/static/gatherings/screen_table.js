/** One table on the big screen: who sits there, whose turn it is, and the cards that everyone has seen. */

import { cardElement } from "../board/cards.js";
import { make } from "../site/dom.js";
import { connect } from "../site/socket.js";
import { fill, signedChips } from "../site/words.js";
import { portrait } from "./names.js";

const SIDE_BY_SIDE = 3; // cards, in the narrowest place for them

/** @param {RoundTable} table @param {(name: string) => string} called */
export function watchTable({ id, number }, called) {
  const title = fill(gettext("Table %(number)s"), { number });
  const element = make("article", "", make("h2", "", title));

  /** @param {State} state @param {Seat} seat @param {number} number */
  function seatOf(state, seat, number) {
    const held = make("span", "held", state.turn ? String(seat.cards) : "");
    const points = make("strong", "amount", signedChips(seat.points));
    const item = make("li", "", portrait(seat), make("span", "name", called(seat.name)), held, points);
    item.classList.toggle("on-turn", state.turn?.seat === number && !state.paused);
    return item;
  }

  /** @param {State} state */
  function middle({ status, top, turn, result, seats, winner }) {
    if (turn) {
      const cards = make("p", "cards", ...(top?.cards ?? []).map((card) => cardElement(card)));
      cards.style.setProperty("--count", String(top?.cards.length ?? 1));
      cards.classList.toggle("apart", cards.children.length <= SIDE_BY_SIDE);
      return cards;
    }
    const won = seats[(status === "playing" ? result?.winner : winner) ?? -1];
    const words = status === "playing" ? gettext("%(name)s wins the deal") : gettext("%(name)s wins the session");
    return make("p", "news", won ? fill(words, { name: called(won.name) }) : "");
  }

  const { close } = connect(`tables/${id}/?watch`, {
    message(state) {
      if (state.type !== "state") return;
      const deal = state.deal ? fill(gettext("Deal %(number)s"), { number: state.deal }) : "";
      const seats = state.seats.flatMap((seat, number) => (seat ? [seatOf(state, seat, number)] : []));
      element.replaceChildren(make("h2", "", title, make("span", "", deal)), make("ol", "", ...seats), middle(state));
    },
    lost() {},
  });
  return { element, close };
}
