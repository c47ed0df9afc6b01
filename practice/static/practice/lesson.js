/** A guided deal. It stands in for the socket, with states that the engine made beforehand. */

import { cardRow } from "../board/cards.js";
import { createTable } from "../play/table.js";
import { find, readJson } from "../site/dom.js";
import { keep } from "../site/storage.js";
import { pause } from "./pace.js";

/** @typedef {{state: State, says: string, wants: string[] | null}} Step `wants` is the learner's move; none is a pass */

/**
 * @param {Step[]} steps
 * @param {Rules} rules
 * @param {{message: (message: ServerMessage, first: boolean) => void}} on
 * @returns {Send}
 */
function teach(steps, rules, on) {
  // The address keeps the place, for a reload.
  let at = Math.max(0, Math.min(steps.length - 1, Number.parseInt(location.hash.slice(1), 10) || 0));

  /** @param {boolean} first */
  function show(first) {
    const { state, says, wants } = steps[at];
    history.replaceState(null, "", `#${at}`);
    if (says || first) {
      const words =
        says ||
        steps
          .slice(0, at)
          .reverse()
          .find((step) => step.says)?.says;
      find("#coach").replaceChildren(words ?? "", " ", wants?.length ? cardRow(wants, rules) : "");
    }
    find("#coach").classList.toggle("done", !says);
    on.message(state, first);
    const next = steps[at + 1]?.state;
    if (!next) keep("taught", true);
    else if (!wants) pause(next).then(goOn);
  }

  function goOn() {
    at++;
    show(false);
  }

  /** @param {string[]} cards */
  function hear(cards) {
    const { wants } = steps[at];
    if (wants && `${[...cards].sort()}` === `${[...wants].sort()}`) return goOn();
    const message = gettext("That is allowed, but for this lesson make the move in the note.");
    on.message({ type: "error", code: "lesson", message }, false);
  }

  setTimeout(show, 0, true);
  return ({ type, cards = [] }) => {
    if (type === "play" || type === "pass") setTimeout(hear, 0, cards);
    return true;
  };
}

const setup = readJson("#setup");
createTable(find("#table"), setup, (_, listener) => teach(setup.lesson, setup.rules, listener));
