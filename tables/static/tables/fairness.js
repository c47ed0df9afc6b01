/** The checkable shuffle at the table: send a seed before each deal, and check the deal after it. */
import { get } from "../site/api.js";
import { find, toast, write } from "../site/dom.js";
import { examine, findingInWords, witness } from "./witness.js";

const badge = find("#fairness");
let seedSentFor = "";
let checkedUpTo = 0;

/** @param {State} state @param {Send} send @param {boolean} newConnection */
export function keepFair(state, send, newConnection) {
  const [seed, commitment] = [witness(state), state.next_commitment];
  if (seed && (newConnection || seedSentFor !== commitment) && send({ type: "seed", seed, commitment })) {
    seedSentFor = commitment;
  }
  const finished = state.result ? state.deal : state.deal - 1;
  if (state.you && finished > checkedUpTo) check(state.id, checkedUpTo, finished);
}

/** @param {string} tableId @param {number} after @param {number} upTo */
async function check(tableId, after, upTo) {
  checkedUpTo = upTo;
  if (badge.dataset.finding !== "broken") write(find("#result-fairness"), "");
  /** @type {{deals: DealRecord[]} | null} */
  const record = await get(`tables/${tableId}/record/`).catch(() => null);
  if (!record) checkedUpTo = Math.min(checkedUpTo, after); // tried again with the next state
  for (let number = after + 1; record && number <= upTo; number++) {
    const deal = record.deals.find((each) => each.number === number);
    show(deal ? await examine(tableId, deal) : "broken");
  }
}

/** @param {import("./witness.js").Finding} finding */
function show(finding) {
  // A warning stays for the rest of the session.
  if (badge.dataset.finding === "broken") return;
  const words = findingInWords(finding);
  [badge.hidden, badge.dataset.finding, badge.title] = [false, finding, words];
  write(badge, finding === "proved" || finding === "broken" ? words : gettext("Shuffle partly checked"));
  if (finding === "unavailable") write(badge, gettext("Shuffle not checked"));
  write(find("#result-fairness"), words);
  if (finding === "broken") toast(words);
}
