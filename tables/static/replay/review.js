/** The review of your play, beside a replay. */

import { cardName, cardRow } from "../board/cards.js";
import { pointsInBrief } from "../board/payments.js";
import { get, post } from "../site/api.js";
import { find, make, onClick, write } from "../site/dom.js";
import { keep, recall } from "../site/storage.js";
import { fill } from "../site/words.js";
import { attempt } from "../tables/actions.js";
import { createRetry } from "./retry.js";

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [1000, 15_000];
const [WIDTH, HEIGHT] = [300, 80];
const SEEN_KEPT = 60;

/**
 * @typedef {{move: number, cards: string[], chance: number, points?: number, why?: string | null, puzzle?: boolean}} Better
 * @typedef {{status: "none" | "working" | "done" | "failed", chances: number[], points?: number[], better: Better[]}} Review
 */

const percent = (/** @type {number} */ chance) => `${Math.round(100 * chance)}%`;
const inPoints = (/** @type {number} */ points) => pointsInBrief(Math.round(10 * points) / 10 || 0);
const seen = () => recall("lessonsSeen", /** @type {string[]} */ ([]));

/**
 * @param {import("./open_table.js").Replay} replay
 * @param {{table: Parameters<typeof createRetry>[1], goTo: (step: number) => void, current: () => number}} page
 */
export function bindReview(replay, { table, goTo, current }) {
  const { record, rules } = replay;
  const path = `tables/${replay.table}/deals/${record.number}/review/`;
  const [ask, note] = [find("#ask-review"), find("#review-note")];
  const explanation = note.textContent ?? "";
  const retry = createRetry(replay, table, reveal);
  const share = (/** @type {number} */ step) => step / record.moves.length;
  const picture = (/** @type {string[]} */ cards) => (cards.length ? cardRow(cards, rules) : gettext("Pass"));
  const isSeen = (/** @type {number} */ move) => seen().includes(path + move);

  /** @type {Review} */
  let review = { status: "none", chances: [], better: [] };
  let wait = FIRST_WAIT_MS;
  let wasAsked = false;

  /** @param {Review} latest */
  function take(latest) {
    review = latest;
    const { status } = review;
    ask.hidden = status === "working" || status === "done";
    const notes = {
      working: gettext("Thinking about your deal…"),
      failed: gettext("This deal could not be reviewed."),
    };
    write(note, status === "working" || status === "failed" ? notes[status] : explanation);
    if (status === "working") loadLater();
    else wait = FIRST_WAIT_MS;
    if (status !== "done") return;
    find("#review").hidden = false;
    drawChart();
    drawLessons();
    mark(current());
    // On a phone it lies below the table.
    if (wasAsked) find("#review-panel").scrollIntoView({ block: "nearest" });
    wasAsked = false;
  }

  function drawChart() {
    const { chances, points, better } = review;
    const reach = points && Math.max(1, Math.ceil(Math.max(...points.map(Math.abs))));
    const heights = reach ? points.map((each) => (1 + each / reach) / 2) : chances;
    const line = heights.map((each, step) => `${WIDTH * share(step)},${HEIGHT * (1 - each)}`);
    find("#chances").setAttribute("points", line.join(" "));
    if (reach) find(".axis").replaceChildren(...[reach, 0, -reach].map((mark) => make("span", "", inPoints(mark))));
    const marks = better.map((lesson) => {
      const element = make("span", "mistake", "?");
      element.style.left = `${100 * share(lesson.move + 1)}%`;
      element.style.bottom = `${100 * heights[lesson.move + 1]}%`;
      element.addEventListener("click", () => tryAgain(lesson));
      return element;
    });
    find("#mistakes").replaceChildren(...marks);
  }

  function drawLessons() {
    const { chances, points, better } = review;
    const lessons = better.map((lesson) => {
      const { move, cards, chance, points: instead = 0 } = lesson;
      const [was, would] = points
        ? [points[move + 1], instead].map(inPoints)
        : [chances[move + 1], chance].map(percent);
      const number = fill(gettext("Move %(number)s"), { number: move + 1 });
      const made = make(
        "p",
        "",
        make("strong", "", `${number}. `),
        gettext("You played"),
        " ",
        picture(record.moves[move].cards),
        ` ${was}`,
      );
      const best = isSeen(move)
        ? [gettext("Better"), " ", picture(cards), ` ${would}`]
        : [`${gettext("You could have had")} ${would}`];
      const button = make("button", "button", gettext("Try again"));
      button.setAttribute("aria-label", `${gettext("Try again")}: ${number}`);
      button.addEventListener("click", () => tryAgain(lesson));
      const why = lesson.why ? make("p", "why", lesson.why) : "";
      const ways = make("div", "button-row", lesson.puzzle ? puzzleLink(move) : button);
      if (isSeen(move)) ways.append(link(gettext("Play it on"), playOn(move, cards)));
      return make("li", "", make("div", "grow", made, why, make("p", "good", ...best)), ways);
    });
    const none = make("li", "", gettext("No other play was clearly better than yours."));
    find("#lessons").replaceChildren(...(lessons.length ? lessons : [none]));
  }

  /** @param {string} words @param {string} href */
  const link = (words, href) => Object.assign(make("a", "button", words), { href });
  /** @param {number} move */
  const puzzleLink = (move) =>
    link(
      gettext("Solve it as a puzzle"),
      `${find("#review-panel").dataset.puzzles}${replay.table}-${record.number}-${move}/`,
    );
  /** @param {number} move @param {string[]} cards the first to be played */
  const playOn = (move, cards, query = "") =>
    `/tables/${replay.table}/deals/${record.number}/moves/${move}/${query}#${cards.join(".") || "pass"}`;

  /** @param {Better} lesson */
  function tryAgain(lesson) {
    goTo(lesson.move);
    retry.set(lesson);
    find(".replay").scrollIntoView({ block: "nearest" });
  }

  /** @param {number} move @param {string[] | null} found the player's right answer, which they go on from */
  function reveal(move, found) {
    keep("lessonsSeen", [...seen().filter((each) => each !== path + move), path + move].slice(-SEEN_KEPT));
    drawLessons();
    goTo(found ? move : move + 1);
    if (found) return location.assign(playOn(move, found, "?found"));
    find("#next").focus({ preventScroll: true });
  }

  /** Show the replay's step on the chart, and advice under the move that it is about. @param {number} step */
  function mark(step) {
    retry.set(null);
    for (const end of ["x1", "x2"]) find("#cursor").setAttribute(end, String(WIDTH * share(step)));
    const lesson = review.better.find(({ move }) => move === step - 1);
    const advised = lesson && isSeen(lesson.move) ? lesson.cards : null;
    for (const card of document.querySelectorAll(".open-hand .card")) {
      card.classList.toggle("advised", advised?.includes(card.getAttribute("data-card") ?? "") ?? false);
    }
    if (!lesson) return;
    const play = advised && (advised.length ? advised.map(cardName).join(", ") : gettext("Pass"));
    const words = play ? `${gettext("Better")}: ${play}` : gettext("There was a better move.");
    find("#step-caption").append(" ", make("strong", "", words), " ", lesson.why ?? "");
  }

  function loadLater() {
    setTimeout(load, wait);
    wait = Math.min(LONGEST_WAIT_MS, 1.5 * wait);
  }

  const load = () => get(path).then(take, loadLater);
  function askFor() {
    wasAsked = true;
    find("#review-panel").scrollIntoView({ block: "nearest" });
    attempt(ask, async () => take(await post(path)));
  }
  onClick("#ask-review", askFor);
  // A result's link asks for the review at once.
  if (new URLSearchParams(location.search).has("review")) askFor();
  else load();
  return { mark };
}
