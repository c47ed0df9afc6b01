/** A finished deal's position, played on against bots. It stands in for the socket, and the address holds the moves. */

import { createTable } from "../play/table.js";
import { post, Refusal } from "../site/api.js";
import { find, readJson, toast } from "../site/dom.js";
import { beSomeone } from "../tables/actions.js";
import { pause } from "./pace.js";

const setup = readJson("#setup");
/** Such as `#3S.4S.5S-pass-9H`. */
const moves = location.hash
  .slice(1)
  .split("-")
  .filter(Boolean)
  .map((move) => (move === "pass" ? [] : move.split(".")));

/** @param {{message: (message: ServerMessage, first: boolean) => void}} on @returns {Send} */
function standIn(on) {
  /** @param {string[][]} line */
  async function playOut(line) {
    try {
      await beSomeone();
      /** @type {{states: State[]}} */
      const { states } = await post(setup.route, { moves: line });
      moves.splice(0, Infinity, ...line);
      history.replaceState(
        null,
        "",
        `${location.pathname}#${line.map((cards) => cards.join(".") || "pass").join("-")}`,
      );
      for (const [place, state] of states.entries()) {
        if (place) await pause(state);
        on.message(state, false);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      on.message({ type: "error", code: error.code, message: error.message }, false);
    }
  }

  async function begin() {
    const line = moves.splice(0);
    if (!line.length) return on.message(setup.state, true);
    if (new URLSearchParams(location.search).has("found")) toast(gettext("You found it! Now play it on."));
    await playOut(line);
    if (!moves.length) on.message(setup.state, true);
  }

  setTimeout(begin);
  return ({ type, cards = [] }) => {
    if (type === "play" || type === "pass") playOut([...moves, /** @type {string[]} */ (cards)]);
    return true;
  };
}

createTable(find("#table"), setup, (_, listener) => standIn(listener));
