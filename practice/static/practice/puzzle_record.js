/** A player's puzzle rating and latest results, as the page shows them. */
import { find, make } from "../site/dom.js";
import { fill, signedChips } from "../site/words.js";

const SHOWN = 10;

/** @typedef {{result: "solved" | "failed" | "helped", rating: number, change: number}} Attempt */

/** @param {{rating: import("./open_ending.js").Rating, recent: string[], result: string | null, rated: boolean}} setup */
export function createRecord({ rating, recent, result, rated }) {
  let isCounted = result !== null;

  function draw() {
    const [marks, latest] = [find("#recent"), recent.slice(-SHOWN)];
    const solved = latest.filter((each) => each === "solved").length;
    marks.hidden = !rated || !latest.length;
    marks.replaceChildren(...latest.map((each) => make("i", each)));
    const words = gettext("Solved: %(solved)s of your last %(count)s");
    marks.setAttribute("aria-label", fill(words, { solved, count: latest.length }));
  }

  /** @param {Attempt | null} attempt @returns {string} what this try did to the rating */
  function take(attempt) {
    if (!attempt) return "";
    if (isCounted) return gettext("This try is not rated.");
    [isCounted, rating.points] = [true, attempt.rating];
    recent.push(attempt.result);
    draw();
    return attempt.result === "helped"
      ? ""
      : fill(gettext("Rating %(change)s"), { change: signedChips(attempt.change) });
  }

  draw();
  return { take, rating: () => (rated ? rating : null) };
}
