/** What this browser was told before and during each deal, and whether a record bears it out. */
import { keep, recall } from "../site/storage.js";
import { isConsistent, toHex } from "./shuffle.js";

const DEALS_KEPT = 200;

/**
 * @typedef {object} Memory
 * @property {string} [commitment] as first shown
 * @property {string} [seed] drawn after that
 * @property {boolean} [accepted] the server echoed the seed
 * @property {boolean} [switched] the server later showed another commitment
 * @property {number} [seat]
 * @property {string[]} [hand]
 * @typedef {"proved" | "unseeded" | "unavailable" | "broken"} Finding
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

/** Note a state. @param {State} state @returns {string | undefined} a seed that the server does not have yet */
export function witness({ id, deal, status, next_commitment, you }) {
  if (!you) {
    // A seat that is given up takes its seed with it.
    if (status === "waiting" && memories()[`${id}/1`]) remember(id, 1, (memory) => (memory.accepted = false));
    return undefined;
  }
  if (deal) {
    remember(id, deal, (memory) => {
      memory.seat = you.seat;
      memory.hand ??= you.hand;
    });
  }
  if (status !== "waiting" && status !== "playing") return undefined;
  const next = remember(id, deal + 1, (memory) => {
    memory.commitment ??= next_commitment;
    memory.seed ??= toHex(crypto.getRandomValues(new Uint8Array(32)));
    memory.switched ||= memory.commitment !== next_commitment;
    [memory.seat, memory.accepted] = [you.seat, you.seed === memory.seed];
  });
  return you.seed ? undefined : next.seed;
}

/** @param {string} tableId @param {DealRecord} record @returns {Promise<Finding>} */
export async function examine(tableId, record) {
  // Browsers offer SHA-256 only to pages on HTTPS or on this machine.
  if (!crypto.subtle) return "unavailable";
  const { commitment, seed, accepted, switched, seat = 0, hand = [] } = memories()[`${tableId}/${record.number}`] ?? {};
  const seeded = seed !== undefined && record.shuffle.seeds[seat] === seed;
  const holds =
    (await isConsistent(record)) &&
    !switched &&
    (commitment === undefined || commitment === record.shuffle.commitment) &&
    // With no hand, this browser was not there to see that the seat was kept.
    (seeded || !accepted || !hand.length) &&
    hand.every((card) => record.hands[seat].includes(card));
  return !holds ? "broken" : seeded ? "proved" : "unseeded";
}

/** @param {Finding} finding */
export const findingInWords = (finding) =>
  ({
    proved: `✓ ${gettext("Shuffle checked")}`,
    unseeded: gettext("Shuffle matches, without a seed of yours"),
    unavailable: gettext("Checking the shuffle needs HTTPS"),
    broken: `⚠ ${gettext("The shuffle does not match!")}`,
  })[finding];
