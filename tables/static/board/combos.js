/** Naming and grouping combos, for display. Only the server says what is legal. */
import { fill } from "../site/words.js";
import { cardName, RANKS, rankOf, sorted } from "./cards.js";

const TWO = RANKS.indexOf("2");

/** @typedef {"single" | "pair" | "triple" | "bomb" | "straight" | "pairs"} Kind */

/** @param {string[]} cards @param {Rules} rules @returns {Kind | null} */
export function kindOf(cards, rules) {
  const ranks = cards.map(rankOf).sort((a, b) => a - b);
  const length = new Set(ranks).size;
  if (length === 1) return /** @type {const} */ (["single", "pair", "triple", "bomb"])[cards.length - 1];
  const width = cards.length / length;
  if (ranks.includes(TWO) || !ranks.every((rank, place) => rank === ranks[0] + Math.floor(place / width))) return null;
  if (width === 1 && length >= 3) return "straight";
  return width === 2 && rules.pairRuns.includes(length) ? "pairs" : null;
}

/** @param {string[]} cards @param {Rules} rules */
export function comboName(cards, rules) {
  const kind = kindOf(cards, rules);
  const names = {
    single: gettext("Single"),
    pair: gettext("Pair"),
    triple: gettext("Triple"),
    bomb: gettext("Four of a kind"),
    straight: fill(gettext("Straight of %(count)s"), { count: cards.length }),
    pairs: fill(gettext("%(count)s consecutive pairs"), { count: cards.length / 2 }),
  };
  return kind ? names[kind] : "";
}

/** A move in words. @param {string} name @param {Move} move @param {Rules} rules */
export function describeMove(name, move, rules) {
  const late = move.by === "timeout" ? ` ${gettext("Time ran out.")}` : "";
  if (!move.cards.length) return fill(gettext("%(name)s passes."), { name }) + late;
  const names = sorted(move.cards, rules).map(cardName).join(", ");
  const cards = move.cards.length > 1 ? `${comboName(move.cards, rules)}: ${names}` : names;
  return fill(gettext("%(name)s plays %(cards)s."), { name, cards }) + late;
}

/** @param {string} instantWin */
export function instantWinName(instantWin) {
  /** @type {Record<string, string>} */
  const names = {
    dragon: gettext("One card of every rank from 3 to ace"),
    four_twos: gettext("Four 2s"),
    six_pairs: gettext("Six pairs"),
  };
  return `${gettext("Instant win!")} ${names[instantWin] ?? ""}`;
}

/** A hand as combos, with the loose cards first. @param {string[]} hand @param {Rules} rules */
export function grouped(hand, rules) {
  const byRank = [...RANKS].map((rank) => sorted(hand, rules).filter((card) => card[0] === rank));
  /** @type {string[][]} */
  const groups = [];
  /** @param {number} width @param {number[]} lengths longest first */
  const takeRuns = (width, lengths) => {
    for (const length of lengths) {
      for (let low = 0; low + length <= (length > 1 ? TWO : RANKS.length); low++) {
        const run = byRank.slice(low, low + length);
        while (run.every((cards) => cards.length >= width)) groups.push(run.flatMap((cards) => cards.splice(0, width)));
      }
    }
  };
  takeRuns(4, [1]);
  takeRuns(2, rules.pairRuns.filter((length) => length > 2).reverse());
  takeRuns(1, [12, 11, 10, 9, 8, 7, 6, 5, 4]);
  takeRuns(3, [1]);
  takeRuns(2, [...rules.pairRuns.filter((length) => length === 2), 1]);
  takeRuns(1, [3]);
  groups.sort((a, b) => rankOf(a[0]) - rankOf(b[0]));
  return [byRank.flat(), ...groups].filter((group) => group.length);
}
