/** A finished deal, a move at a time, with every hand open. */
import { find, make, onClick, write } from "../site/dom.js";
import { fill } from "../site/words.js";
import { cardRow } from "./cards.js";
import { describeMove, instantWinName } from "./combos.js";
import { paymentInWords } from "./payments.js";
import { bindReview } from "./review.js";
import { examine, findingInWords } from "./witness.js";

/** @type {{table: string, names: string[], rules: Rules, record: DealRecord, tops: string[][], places: Record<number, number>[], chops: Record<number, Payment>, seat: number | null}} */
const { table, names, rules, record, tops, places, chops, seat } = JSON.parse(find("#setup").textContent ?? "");
const slider = find("#step", HTMLInputElement);
const last = record.moves.length;
const markStep = seat !== null && last ? bindReview(table, record, rules, show) : () => {};

/** @param {number} wanted how many moves have been made */
function show(wanted) {
  const step = Math.max(0, Math.min(last, wanted));
  const move = record.moves[step - 1];
  const gone = new Set(record.moves.slice(0, step).flatMap(({ cards }) => cards));
  const rows = record.hands.map((hand, number) => {
    const left = hand.filter((card) => !gone.has(card));
    const place = record.instant_win ? undefined : rules.placeNames[places[step][number] - 1];
    const name = make("span", "name", [names[number], place].filter(Boolean).join(" · "));
    return make("li", move?.seat === number ? "moved" : "", name, cardRow(left, rules));
  });
  find("#hands").replaceChildren(...rows);
  find("#on-table").replaceChildren(cardRow(tops[step], rules));

  const words = [move ? describeMove(names[move.seat], move, rules) : gettext("The cards as dealt.")];
  if (chops[step]) words.push(gettext("Chop!"), `${paymentInWords(chops[step], names)}.`);
  if (record.instant_win) words.push(instantWinName(record.instant_win), "·");
  if (step === last) words.push(fill(gettext("%(name)s wins the deal"), { name: names[record.winner] }));
  find("#step-caption").replaceChildren(words.join(" "));
  slider.value = String(step);
  history.replaceState(null, "", step ? `#${step}` : location.pathname);
  markStep(step);
}

/** @param {number} by */
function shift(by) {
  show(Number(slider.value) + by);
  find(".replay").scrollIntoView({ block: "nearest" });
}
onClick("#previous", () => shift(-1));
onClick("#next", () => shift(1));
slider.addEventListener("input", () => show(Number(slider.value)));
document.addEventListener("keydown", ({ key, target, altKey }) => {
  if (target !== slider && !altKey && (key === "ArrowLeft" || key === "ArrowRight"))
    shift(key === "ArrowLeft" ? -1 : 1);
});
show(Number.parseInt(location.hash.slice(1), 10) || 0);

const finding = examine(table, record);
write(find("#shuffle-check"), findingInWords(finding));
find("#shuffle-check").classList.toggle("bad", finding === "broken");
