/** The protocol's shuffle, computed again here to check the server's. */
import { RANKS } from "../board/cards.js";
import { hmac, sha256 } from "./sha256.js";

/** @param {Uint8Array} bytes */
export const toHex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** @param {DealRecord["shuffle"]} shuffle */
function handsOf({ secret, seeds }) {
  const deck = [...RANKS].flatMap((rank) => [..."SCDH"].map((suit) => rank + suit));
  let place = deck.length - 1;
  for (let block = 0; place > 0; block++) {
    const message = fromHex(seeds.join("") + block.toString(16).padStart(8, "0"));
    for (const byte of hmac(fromHex(secret), message)) {
      if (place === 0 || byte >= 256 - (256 % (place + 1))) continue;
      const other = byte % (place + 1);
      [deck[place], deck[other]] = [deck[other], deck[place]];
      place--;
    }
  }
  return [0, 1, 2, 3].map((seat) => deck.slice(13 * seat, 13 * seat + 13));
}

/** Whether a record's secret has its commitment and deals its hands. @param {DealRecord} record */
export function isConsistent({ shuffle, hands }) {
  const parts = [shuffle.secret, ...shuffle.seeds];
  if (parts.length !== 5 || !parts.every((part) => /^[0-9a-f]{64}$/.test(part))) return false;
  const digest = toHex(sha256(fromHex(shuffle.secret)));
  const spell = (/** @type {string[][]} */ dealt) => dealt.map((hand) => [...hand].sort().join()).join(";");
  return (
    digest === shuffle.commitment && hands.length > 1 && spell(handsOf(shuffle).slice(0, hands.length)) === spell(hands)
  );
}
