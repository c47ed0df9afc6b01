/** The replay's page: stepping through a deal by buttons, keys, its list of moves, or by itself. */

import { cardRow } from "../board/cards.js";
import { describeMove, instantWinName } from "../board/combos.js";
import { paymentInWords } from "../board/payments.js";
import { examine, findingInWords } from "../shuffle/verify.js";
import { find, make, onClick, readJson, write } from "../site/dom.js";
import { fill } from "../site/words.js";
import { createOpenTable } from "./open_table.js";
import { bindReview } from "./review.js";

const [PLAY_MS, PASS_MS] = [1100, 500];

/** @type {import("./open_table.js").Replay} */
const replay = readJson("#setup");
const { rules, record, frames } = replay;
const table = createOpenTable(find("#hands"), replay);
const { names } = table;
const slider = find("#step", HTMLInputElement);
const last = record.moves.length;
const list = find("#move-list");
let [step, timer] = [0, 0];
const review = document.querySelector("#review") && bindReview(replay, { table, goTo, current: () => step });

/** @param {number} wanted how many moves have been made */
function show(wanted) {
  step = Math.max(0, Math.min(last, wanted));
  const [move, { chop }] = [record.moves[step - 1], frames[step]];
  table.draw(step, { faceUp: true });
  const words = [move ? describeMove(names[move.seat], move, rules) : gettext("The cards as dealt.")];
  if (move?.stand_in) words.push(gettext("The expert was late, so the normal bot made this move."));
  if (chop) words.push(gettext("Chop!"), `${paymentInWords(chop, names)}.`);
  if (record.instant_win) words.push(instantWinName(record.instant_win), "·");
  if (step === last) words.push(fill(gettext("%(name)s wins the deal"), { name: names[record.winner] }));
  find("#step-caption").replaceChildren(words.join(" "));
  slider.value = String(step);
  history.replaceState(null, "", location.pathname + (step ? `#${step}` : ""));
  markInList();
  review?.mark(step);
}

/** The list is one stop for the Tab key, and the arrows move through it. */
function markInList() {
  const hadFocus = list.contains(document.activeElement);
  for (const [number, button] of [...list.querySelectorAll("button")].entries()) {
    const current = number === Math.max(0, step - 1);
    button.tabIndex = current ? 0 : -1;
    button.setAttribute("aria-current", String(number === step - 1));
    if (!current) continue;
    list.scrollTop = button.offsetTop - list.clientHeight / 2;
    if (hadFocus) button.focus({ preventScroll: true });
  }
}

/** @param {number} wanted */
function goTo(wanted) {
  autoplay(false);
  show(wanted);
}

/** @param {boolean} on */
function autoplay(on) {
  clearTimeout(timer);
  find("#autoplay").setAttribute("aria-pressed", String(on && step < last));
  if (!on || step === last) return;
  timer = setTimeout(
    () => {
      show(step + 1);
      autoplay(true);
    },
    record.moves[step - 1]?.cards.length ? PLAY_MS : PASS_MS,
  );
}

list.append(
  ...record.moves.map((move, number) => {
    const cards = move.cards.length ? cardRow(move.cards, rules) : make("span", "muted", gettext("Pass"));
    const button = make(
      "button",
      "",
      make("span", "muted", String(number + 1)),
      make("span", "name", names[move.seat]),
      cards,
    );
    button.addEventListener("click", () => goTo(number + 1));
    return make("li", "", button);
  }),
);
onClick("#previous", () => goTo(step - 1));
onClick("#next", () => goTo(step + 1));
onClick("#autoplay", (button) => {
  const on = button.getAttribute("aria-pressed") !== "true";
  if (on && step === last) show(0);
  autoplay(on);
});
slider.addEventListener("input", () => goTo(Number(slider.value)));
document.addEventListener("keydown", ({ key, target, altKey }) => {
  if (target === slider || altKey || find("#stepper").hidden) return;
  if (key === "ArrowLeft" || key === "ArrowRight") goTo(step + (key === "ArrowLeft" ? -1 : 1));
});
show(Number.parseInt(location.hash.slice(1), 10) || 0);

const finding = examine(replay.table, record);
write(find("#shuffle-check"), findingInWords(finding));
find("#shuffle-check").classList.toggle("bad", finding === "broken");
