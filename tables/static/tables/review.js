/** The review of your play, beneath a replay. */

import { get, post } from "../site/api.js";
import { find, make, onClick, write } from "../site/dom.js";
import { fill } from "../site/words.js";
import { attempt } from "./actions.js";
import { cardName, cardRow } from "./cards.js";
import { pointsInBrief } from "./payments.js";

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [1000, 15_000];
const [WIDTH, HEIGHT] = [300, 80];

/**
 * @typedef {{move: number, cards: string[], chance: number, points?: number}} Better
 * @typedef {{status: "none" | "working" | "done" | "failed", chances: number[], points?: number[], better: Better[]}} Review
 */

/**
 * @param {string} table
 * @param {DealRecord} record
 * @param {Rules} rules
 * @param {(step: number) => void} goTo
 * @returns {(step: number) => void} marks the replay's step on the chart, and a better play in the hand
 */
export function bindReview(table, record, rules, goTo) {
  const path = `tables/${table}/deals/${record.number}/review/`;
  const [ask, note] = [find("#ask-review"), find("#review-note")];
  const explanation = note.textContent ?? "";
  const x = (/** @type {number} */ step) => (WIDTH * step) / record.moves.length;
  const percent = (/** @type {number} */ chance) => `${Math.round(100 * chance)}%`;
  const inPoints = (/** @type {number} */ points) => pointsInBrief(Math.round(10 * points) / 10 || 0);
  const picture = (/** @type {string[]} */ cards) => (cards.length ? cardRow(cards, rules) : gettext("Pass"));

  /** @type {Better[]} */
  let advice = [];
  let wait = FIRST_WAIT_MS;

  /** @param {Review} review */
  function draw({ status, chances, points, better }) {
    ask.hidden = status === "working" || status === "done";
    const notes = {
      working: gettext("Thinking about your deal…"),
      failed: gettext("This deal could not be reviewed."),
    };
    write(note, status === "working" || status === "failed" ? notes[status] : explanation);
    if (status === "working") loadLater();
    else wait = FIRST_WAIT_MS;
    if (status !== "done") return;
    advice = better;
    find("#review").hidden = false;
    const reach = points && Math.max(1, Math.ceil(Math.max(...points.map(Math.abs))));
    const heights = reach ? points.map((each) => (1 + each / reach) / 2) : chances;
    find("#chances").setAttribute("points", heights.map((each, step) => `${x(step)},${HEIGHT * (1 - each)}`).join(" "));
    if (reach) find(".axis").replaceChildren(...[reach, 0, -reach].map((mark) => make("span", "", inPoints(mark))));
    const lessons = better.map(({ move, cards, chance, points: instead = 0 }) => {
      const [was, would] = points
        ? [points[move + 1], instead].map(inPoints)
        : [chances[move + 1], chance].map(percent);
      const jump = make("button", "button", fill(gettext("Move %(number)s"), { number: move + 1 }));
      jump.addEventListener("click", () => {
        goTo(move);
        find(".replay").scrollIntoView({ block: "nearest" });
      });
      const made = [gettext("You played"), " ", picture(record.moves[move].cards), ` ${was}`];
      const best = [gettext("Better"), " ", picture(cards), ` ${would}`];
      return make("li", "", make("div", "grow stack", make("p", "", ...made), make("p", "good", ...best)), jump);
    });
    const none = make("li", "", gettext("No other play was clearly better than yours."));
    find("#lessons").replaceChildren(...(lessons.length ? lessons : [none]));
  }

  function loadLater() {
    setTimeout(load, wait);
    wait = Math.min(LONGEST_WAIT_MS, 1.5 * wait);
  }

  const load = () => get(path).then(draw, loadLater);
  onClick("#ask-review", () => attempt(ask, async () => draw(await post(path))));
  load();
  return (step) => {
    for (const end of ["x1", "x2"]) find("#cursor").setAttribute(end, String(x(step)));
    const cards = advice.find(({ move }) => move === step)?.cards;
    if (!cards) return;
    for (const card of cards) find(`#hands [data-card="${card}"]`).classList.add("advised");
    const play = cards.length ? cards.map(cardName).join(", ") : gettext("Pass");
    find("#step-caption").append(" ", make("strong", "", `${gettext("Better")}: ${play}`));
  };
}
