/** Two ways through the same deal, stepped together from the move where they part. */

import { cardRow } from "../board/cards.js";
import { labels } from "../board/labels.js";
import { handsAt } from "../replay/open_table.js";
import { find, make, onClick, readJson } from "../site/dom.js";
import { fill } from "../site/words.js";

/** @type {{rules: Rules, parting: number | null, sides: {seats: Seat[], record: DealRecord}[]}} */
const { rules, parting, sides } = readJson("#setup");
const slider = find("#step", HTMLInputElement);
const last = Math.max(...sides.map(({ record }) => record.moves.length));
const afterParting = parting === null ? 0 : parting + 1;

/** @param {Element} element @param {(typeof sides)[number]} side @param {number} step */
function draw(element, { seats, record }, step) {
  const names = labels(seats.map(({ name }) => name));
  const move = record.moves[Math.min(step, record.moves.length) - 1];
  const rows = handsAt(record, step).map((hand, seat) => {
    const portrait = make("span", "portrait");
    Object.assign(portrait.dataset, { avatar: seats[seat].avatar });
    const row = make("p", seat === move?.seat ? "moved" : "", portrait, make("span", "name", names[seat]));
    row.append(cardRow(hand, rules));
    return row;
  });
  find(".hands", HTMLElement, element).replaceChildren(...rows);
  find(".latest", HTMLElement, element).replaceChildren(...inWords(record, names, step));
}

/** @param {DealRecord} record @param {string[]} names @param {number} step @returns {(Node | string)[]} */
function inWords({ moves, winner }, names, step) {
  const move = moves[step - 1];
  if (step > moves.length || !moves.length) return [fill(gettext("%(name)s wins the deal"), { name: names[winner] })];
  if (!move) return [gettext("The cards as dealt.")];
  const made = move.cards.length ? cardRow(move.cards, rules) : make("strong", "", gettext("Pass"));
  return [make("span", "name", `${step}. ${names[move.seat]}`), made];
}

/** @param {number} wanted how many moves have been made */
function show(wanted) {
  const step = Math.max(0, Math.min(last, wanted));
  for (const [number, element] of [...document.querySelectorAll(".side")].entries()) draw(element, sides[number], step);
  slider.value = String(step);
  history.replaceState(null, "", `#${step}`);
}

slider.max = String(last);
slider.addEventListener("input", () => show(Number(slider.value)));
onClick("#previous", () => show(Number(slider.value) - 1));
onClick("#next", () => show(Number(slider.value) + 1));
onClick("#parting", () => show(afterParting));
document.addEventListener("keydown", ({ key, target, altKey }) => {
  if (target === slider || altKey) return;
  if (key === "ArrowLeft" || key === "ArrowRight") show(Number(slider.value) + (key === "ArrowLeft" ? -1 : 1));
});
const linked = Number.parseInt(location.hash.slice(1), 10);
show(Number.isNaN(linked) ? afterParting : linked);
