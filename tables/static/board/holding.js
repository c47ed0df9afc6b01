/** A hand that someone holds: they arrange it, pick from it and play from it, by finger, mouse or keyboard. */
import { keep, recall } from "../site/storage.js";
import { fill } from "../site/words.js";
import { arranged, moved, ORDERS, only } from "./arranging.js";
import { cardName } from "./cards.js";
import { listenToPointer } from "./gestures.js";
import { createHand } from "./hand.js";
import { listenToKeys } from "./keys.js";
import { isAmong, tap } from "./picking.js";

const OWN_ORDERS_KEPT = 4;

/**
 * @typedef {object} Held
 * @property {string} deal names the dealing of these cards, for which an order of the player's own is kept
 * @property {string[]} cards
 * @property {string[][]} legal
 * @property {boolean} following there is a combo to beat
 * @property {boolean} toMove then the cards that fit no play are dimmed
 * @property {unknown} turn changes with each move at the table
 *
 * @typedef {object} Holder
 * @property {Rules} rules
 * @property {() => boolean} play the selection; false where it cannot be played
 * @property {(picked: boolean) => void} changed the selection, or else the order, so `draw` is due
 * @property {(words: string) => void} [say] to a screen reader
 * @property {import("./keys.js").Shortcuts} [shortcuts]
 * @property {Element} [dealtFrom]
 */

const ownOrders = () => recall("ownOrders", /** @type {{deal: string, groups: string[][]}[]} */ ([]));

/** @param {HTMLElement} element @param {Holder} holder */
export function createHolding(element, { rules, play, changed, say = () => {}, shortcuts, dealtFrom }) {
  const hand = createHand(element, { rules, dealtFrom });
  /** @type {import("./picking.js").Choice} */
  const choice = { selected: new Set(), pickedAlong: new Set() };
  const { selected, pickedAlong } = choice;
  /** @type {Held} */
  let held = { deal: "", cards: [], legal: [], following: false, toMove: false, turn: null };
  /** What a double tap on the card that was last tapped would play. */
  let meant = new Set(selected);

  // Where plays follow suit, people want another order, so the choice is kept apart.
  const orderKey = rules.sortBySuit ? "suitedOrder" : "order";
  const sortedBy = () => recall(orderKey, ORDERS[rules.sortBySuit ? 1 : 0]);

  function ownOrder() {
    const own = only(ownOrders().find(({ deal }) => deal === held.deal)?.groups ?? [], held.cards);
    return own.length && own.flat().length === held.cards.length ? own : null;
  }

  const groups = () => ownOrder() ?? arranged(held.cards, sortedBy(), rules);

  /** @param {string[][] | null} own */
  function keepOwnOrder(own) {
    const others = ownOrders().filter(({ deal }) => deal !== held.deal);
    keep("ownOrders", own ? [...others, { deal: held.deal, groups: own }].slice(-OWN_ORDERS_KEPT) : others);
    changed(false);
  }

  /** The selection outlasts a state, but not its deal. @param {Held} latest */
  function take(latest) {
    for (const card of selected) if (latest.deal !== held.deal || !latest.cards.includes(card)) selected.delete(card);
    if (latest.turn !== held.turn) pickedAlong.clear();
    held = latest;
  }

  function draw() {
    hand.draw({ groups: groups(), selected, playable: held.toMove ? new Set(held.legal.flat()) : null });
  }

  /** @param {Iterable<string>} cards */
  function choose(cards) {
    const wanted = [...cards];
    selected.clear();
    pickedAlong.clear();
    for (const card of wanted) selected.add(card);
    changed(true);
  }

  /** @param {string} card */
  function pick(card) {
    // Someone who taps a card again because the first tap did nothing means to put it back.
    const before = new Set(pickedAlong.has(card) ? [] : selected);
    const wasPicked = selected.has(card);
    tap(choice, card, held);
    meant = wasPicked ? before : new Set(selected);
    changed(true);
  }

  /** @param {string} card @param {number} place */
  function move(card, place) {
    const before = groups();
    const after = moved(before, card, place);
    if (after === before) return;
    keepOwnOrder(after);
    const where = { card: cardName(card), place: place + 1, count: held.cards.length };
    say(fill(gettext("%(card)s, now %(place)s of %(count)s"), where));
  }

  /** Move the picked cards one place. @param {1 | -1} step */
  function shift(step) {
    const order = groups().flat();
    const picked = order.filter((card) => selected.has(card));
    if (picked.some((card) => !order[order.indexOf(card) + step])) return;
    for (const card of step > 0 ? picked.reverse() : picked) move(card, order.indexOf(card) + step);
  }

  /** To the next order, or from the player's own back to the last. */
  function sort() {
    if (!ownOrder()) keep(orderKey, ORDERS[(ORDERS.indexOf(sortedBy()) + 1) % ORDERS.length]);
    keepOwnOrder(null);
    const sortedHow = {
      rank: gettext("Sorted by rank."),
      suit: gettext("Sorted by suit."),
      combo: gettext("Sorted by combo."),
    };
    say(sortedHow[sortedBy()]);
  }

  /** In a word, for the button that sorts. */
  function orderName() {
    const names = { rank: gettext("Rank"), suit: gettext("Suit"), combo: gettext("Combo") };
    return ownOrder() ? gettext("Own") : names[sortedBy()];
  }

  listenToPointer(hand, {
    tap: pick,
    choose,
    move,
    turn: () => held.turn,
    doubleTap(card) {
      if (!isAmong(held.legal, meant)) return pick(card);
      choose(meant);
      play();
    },
    flick(card) {
      if (!selected.has(card)) pick(card);
      play();
    },
  });
  listenToKeys(hand, { tap: pick, choose, move, play }, { s: sort, ...shortcuts });
  addEventListener("resize", draw);
  return { element, selected, take, draw, choose, sort, shift, orderName };
}
