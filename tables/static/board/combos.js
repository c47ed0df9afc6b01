/** Naming and grouping combos, for display, from the table of shapes that the server gives. It states no rule. */
import { fill } from "../site/words.js";
import { cardName, RANKS, rankOf, sorted } from "./cards.js";

/** As the server spells a set of suits, such as `SC`. @param {string[]} cards */
export const suitsOf = (cards) => [..."SCDH"].filter((suit) => cards.some((card) => card[1] === suit)).join("");

/** @param {string[]} cards @param {number} rank */
const ofRank = (cards, rank) => cards.filter((card) => rankOf(card) === rank);

/** @param {number} low @param {Shape} shape */
const ranksFrom = (low, { length }) => Array.from({ length }, (_, step) => low + step);

/** By their ranks alone. @param {string[]} cards @param {Rules} rules */
export function shapeOf(cards, rules) {
  const low = Math.min(...cards.map(rankOf));
  return rules.shapes.find(
    (shape) =>
      cards.length === shape.width * shape.length &&
      ranksFrom(low, shape).every((rank) => shape.suits[rank]?.length && ofRank(cards, rank).length === shape.width),
  );
}

/** @param {string[]} cards @param {Rules} rules */
export function kindOf(cards, rules) {
  const shape = shapeOf(cards, rules);
  return shape && findIn(cards, shape, Math.min(...cards.map(rankOf))) ? shape.kind : null;
}

/** A combo of one shape that starts at a rank. @param {string[]} hand @param {Shape} shape @param {number} low */
function findIn(hand, shape, low) {
  const ranks = ranksFrom(low, shape);
  const choices = ranks.map((rank) =>
    (shape.suits[rank] ?? []).filter((suits) => [...suits].every((suit) => hand.includes(RANKS[rank] + suit))),
  );
  const shared = choices[0].find((suits) => choices.every((others) => others.includes(suits)));
  const chosen = choices.map((own) => (shape.alike ? shared : own[0]));
  if (!chosen.every(Boolean)) return null;
  return ranks.flatMap((rank, place) => [...(chosen[place] ?? "")].map((suit) => RANKS[rank] + suit));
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

/** Chops are taken first, then whatever sheds most. A pair is worth more than a run of three. @param {Shape} shape */
function claim({ kind, width, length, chops }) {
  if (chops) return 100 + 10 * width + length;
  if (kind === "pairs") return length > 2 ? 50 + length : 2.5;
  return kind === "straight" ? (length > 3 ? 10 + length : 1.5) : width;
}

/** A hand as combos, with the loose cards first. @param {string[]} hand @param {Rules} rules */
export function grouped(hand, rules) {
  let loose = sorted(hand, rules);
  /** @type {string[][]} */
  const groups = [];
  for (const shape of rules.shapes.filter(({ kind }) => kind !== "single").sort((a, b) => claim(b) - claim(a))) {
    for (let low = 0; low < RANKS.length; ) {
      const combo = findIn(loose, shape, low);
      if (combo) groups.push(sorted(combo, rules));
      else low++;
      loose = loose.filter((card) => !combo?.includes(card));
    }
  }
  groups.sort((a, b) => rankOf(a[0]) - rankOf(b[0]));
  return [loose, ...groups].filter((group) => group.length);
}
