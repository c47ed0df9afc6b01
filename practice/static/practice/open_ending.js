/** Two open hands on the table's own board. It shows moves, and judges none. */

import { cardRow } from "../board/cards.js";
import { comboName, describeMove } from "../board/combos.js";
import { createPile } from "../board/pile.js";
import { createSeats } from "../board/seats.js";
import { find, rebuild } from "../site/dom.js";

/**
 * @typedef {{hand: string[], rival: string[], top: string[] | null}} Ending with the player on turn
 * @typedef {{points: number, provisional: boolean}} Rating
 */

/** @param {HTMLElement} table @param {Ending} start @param {Rules} rules */
export function createOpenEnding(table, start, rules) {
  const part = (/** @type {string} */ name) => find(`.${name}`, HTMLElement, table);
  const seats = createSeats(part("seats"), { winsNeeded: 1, size: 2 });
  const pile = createPile(part("pile"), { rules });
  const names = [table.dataset.ownName ?? "", gettext("Rival")];
  const avatars = [table.dataset.ownAvatar ?? "", "mai"];

  /** @param {string[][]} line the moves of both in turn, the player's first */
  function after(line) {
    const gone = line.flat();
    const [hand, rival] = [start.hand, start.rival].map((cards) => cards.filter((card) => !gone.includes(card)));
    const all = [start.top ?? [], ...line];
    const trick = all.slice(all.map((cards) => cards.length).lastIndexOf(0) + 1);
    return {
      hand,
      rival,
      trick,
      top: trick[trick.length - 1] ?? null,
      mover: hand.length && rival.length ? line.length % 2 : -1,
    };
  }

  /** @param {string[][]} line @param {Rating | null} rating */
  function draw(line, rating) {
    const { hand, rival, trick, top, mover } = after(line);
    const last = (line.length + 1) % 2;
    const seated = [hand, rival].map((cards, seat) => ({
      ...{ name: names[seat], avatar: avatars[seat], bot: null, program: false, away: false, left: false },
      ...{ rating: (!seat && rating?.points) || null, provisional: rating?.provisional ?? false, cards: cards.length },
      ...{ passed: seat === last && line.length > 0 && !top, wins: 0, points: 0, net: 0, place: null, frozen: false },
    }));
    seats.draw({ seats: seated, labels: names, viewpoint: 0, mover, rated: true });
    rebuild(part("rival"), rival, () => [cardRow(rival, rules)]);
    const from = line.length ? part(last ? "rival" : "hand") : undefined;
    pile.draw({ plays: trick, from, caption: top ? `${names[last]} · ${comboName(top, rules)}` : "" });
  }

  /** The last move, for a screen reader. @param {string[][]} line */
  function describe(line) {
    const [seat, cards] = [(line.length + 1) % 2, line[line.length - 1]];
    return seat ? describeMove(names[seat], { seat, cards, by: "bot" }, rules) : "";
  }

  return { after, draw, describe };
}
