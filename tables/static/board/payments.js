/** Points, and who paid them to whom. */
import { make } from "../site/dom.js";
import { chips, fill, signedChips } from "../site/words.js";

/** @param {Payment[]} payments @param {number} seat */
export const pointsOf = (payments, seat) =>
  payments.reduce((sum, { from, to, points }) => sum + (to === seat ? points : from === seat ? -points : 0), 0);

/** @param {number} points @param {string} [figure] */
export const pointsInWords = (points, figure = signedChips(points)) =>
  fill(ngettext("%(points)s point", "%(points)s points", Math.abs(points)), { points: figure });

/** For where there is little room. @param {number} points */
export const pointsInBrief = (points) => fill(gettext("%(points)s pt"), { points: signedChips(points) });

/** @param {Payment} payment @param {string[]} names */
export const paymentInWords = ({ from, to, points }, names) =>
  fill(gettext("%(payer)s pays %(payee)s %(points)s"), {
    payer: names[from],
    payee: names[to],
    points: pointsInWords(points, chips(points)),
  });

/**
 * The items of a list of payments, in chips where there is a stake.
 * @param {Payment[]} payments
 * @param {{names: string[], rules: Rules, stake: number, own: number | undefined}} table
 */
export function paymentItems(payments, { names, rules, stake, own }) {
  return payments.map(({ from, to, points, kind }) =>
    make(
      "li",
      own === from || own === to ? "own" : "",
      make("span", "", fill(gettext("%(payer)s pays %(payee)s"), { payer: names[from], payee: names[to] })),
      make("span", "muted", rules.paymentKinds[kind] ?? kind),
      make("span", "amount", chips(points * (stake || 1))),
    ),
  );
}
