/** The checkable shuffle at the table: send a seed before each deal, and check the deal after it. */

import { examine, findingInWords, noteCommitment } from "../shuffle/verify.js";
import { get } from "../site/api.js";
import { find, toast, write } from "../site/dom.js";

let seedSentFor = "";
let checkedUpTo = 0;
/** @type {import("../shuffle/verify.js").Told} */
let told = new Map();

/** @param {State} state @param {Send} send @param {boolean} newConnection */
export function keepFair(state, send, newConnection) {
  const finished = state.result ? state.deal : state.deal - 1;
  // A restored table may have gone back to an earlier deal.
  if (newConnection) [told, checkedUpTo] = [new Map(), Math.max(0, Math.min(checkedUpTo, finished))];
  if (newConnection || !state.you) seedSentFor = "";
  const [seed, commitment] = [noteCommitment(state, told), state.next_commitment];
  if (seed && seedSentFor !== commitment && send({ type: "seed", seed, commitment })) seedSentFor = commitment;
  if (state.you && finished > checkedUpTo) check(state.id, checkedUpTo, finished);
}

/** @param {string} tableId @param {number} after @param {number} upTo */
async function check(tableId, after, upTo) {
  checkedUpTo = upTo;
  if (find("#fairness").dataset.finding !== "broken") find("#fairness").hidden = true;
  /** @type {{deals: DealRecord[]} | null} */
  const record = await get(`tables/${tableId}/record/`).catch(() => null);
  if (!record) checkedUpTo = Math.min(checkedUpTo, after); // tried again with the next state
  for (let number = after + 1; record && number <= upTo; number++) {
    const deal = record.deals.find((each) => each.number === number);
    show(deal ? examine(tableId, deal, told) : "unrecorded");
  }
}

/** @param {import("../shuffle/verify.js").Finding} finding */
function show(finding) {
  const badge = find("#fairness");
  // A warning stays for the rest of the session.
  if (badge.dataset.finding === "broken") return;
  const words = findingInWords(finding);
  [badge.hidden, badge.dataset.finding] = [false, finding];
  write(badge, words);
  if (finding === "broken") write(find("#shuffle-warning"), words);
  if (finding === "unrecorded") toast(words);
}
