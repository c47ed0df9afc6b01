/**
 * What this browser was told before and during each deal, and whether a record bears it out.
 *
 * Only what was told on one unbroken connection can prove a record false. Between two connections the site may have
 * been restored from a backup, or the seat freed and taken again elsewhere.
 */
import { keep, recall } from "../site/storage.js";
import { isConsistent, toHex } from "./shuffle.js";

const DEALS_KEPT = 200;

/**
 * @typedef {object} Memory
 * @property {string} [commitment]
 * @property {string} [seed] drawn after the commitment was shown
 * @property {boolean} [accepted] the server echoed the seed
 * @property {boolean} [switched] the server had shown another commitment before
 * @property {number} [seat]
 * @property {string[]} [hand]
 * @property {boolean} [broken] its record was proved false
 * @typedef {"proved" | "preset" | "unseeded" | "interrupted" | "unrecorded" | "broken"} Finding
 * @typedef {Map<number, Memory>} Told by deal, on one connection
 */

const memories = () => recall("deals", /** @type {Record<string, Memory>} */ ({}));

/** @param {string} tableId @param {number} deal @param {(memory: Memory) => void} change */
function remember(tableId, deal, change) {
  const all = memories();
  const memory = { ...all[`${tableId}/${deal}`] };
  change(memory);
  if (JSON.stringify(memory) !== JSON.stringify(all[`${tableId}/${deal}`])) {
    keep("deals", Object.fromEntries(Object.entries({ ...all, [`${tableId}/${deal}`]: memory }).slice(-DEALS_KEPT)));
  }
  return memory;
}

/**
 * Note a state.
 * @param {State} state
 * @param {Told} told
 * @returns {string | undefined} a seed that the server does not have yet
 */
export function noteCommitment({ id, deal, status, next_commitment, you, preset }, told) {
  if (!you) {
    // A seat that is given up before the first deal takes its seed with it.
    if (!deal) told.clear();
    return undefined;
  }
  /** @param {number} number @param {(memory: Memory) => void} change */
  function note(number, change) {
    const memory = told.get(number) ?? {};
    change(memory);
    told.set(number, memory);
    return remember(id, number, change);
  }
  if (deal) {
    note(deal, (memory) => {
      memory.seat = you.seat;
      memory.hand ??= you.hand;
    });
  }
  if (status !== "waiting" && status !== "playing") return undefined;
  // A seed that was drawn for another commitment is no secret from the server.
  const known = memories()[`${id}/${deal + 1}`];
  const seed =
    (known?.commitment === next_commitment && known.seed) || toHex(crypto.getRandomValues(new Uint8Array(32)));
  note(deal + 1, (memory) => {
    if (memory.commitment && memory.commitment !== next_commitment) memory.switched = true;
    Object.assign(memory, { commitment: next_commitment, seed, seat: you.seat, accepted: you.seed === seed });
  });
  return you.seed || preset ? undefined : seed;
}

/** @param {string} tableId @param {DealRecord} record @param {Told} [told] @returns {Finding} */
export function examine(tableId, record, told) {
  const [seen, remembered] = [told?.get(record.number) ?? {}, memories()[`${tableId}/${record.number}`] ?? {}];
  const seedDropped = seen.accepted && !hasSeed(record, seen);
  if (remembered.broken || seedDropped || differs(record, seen) || !isConsistent(record)) {
    remember(tableId, record.number, (memory) => Object.assign(memory, { broken: true }));
    return "broken";
  }
  if (differs(record, remembered)) return "interrupted";
  return record.shuffle.preset ? "preset" : hasSeed(record, remembered) ? "proved" : "unseeded";
}

/** @param {DealRecord} record @param {Memory} memory */
const hasSeed = (record, { seed, seat = 0 }) => seed !== undefined && record.shuffle.seeds[seat] === seed;

/** @param {DealRecord} record @param {Memory} memory */
const differs = (record, { switched, commitment = record.shuffle.commitment, seat = 0, hand = [] }) =>
  switched || commitment !== record.shuffle.commitment || !hand.every((card) => record.hands[seat].includes(card));

/** @param {Finding} finding */
export const findingInWords = (finding) =>
  ({
    proved: `✓ ${gettext("Shuffle checked")}`,
    preset: gettext("Shuffle matches. A challenge takes no seeds."),
    unseeded: gettext("Shuffle matches, without a seed of yours"),
    interrupted: gettext(
      "The shuffle could not be checked: the deal changed while you were cut off, as it does when a site is restored from a backup.",
    ),
    unrecorded: gettext("The shuffle could not be checked: the site gave no record of the deal."),
    broken: `⚠ ${gettext("The shuffle does not match!")}`,
  })[finding];
