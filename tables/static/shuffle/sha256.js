/** SHA-256 and its HMAC. Browsers keep their own from pages on plain HTTP, which is how a family at home plays. */

const BLOCK = 64;

/** The standard's constants: the first 32 bits after the point, of square or cube roots of the first primes. */
const primes = Array.from({ length: 310 }, (_, n) => n + 2).filter((n, _, all) => all.every((d) => d >= n || n % d));
/** In whole numbers, as engines may round a cube root differently. @param {number} prime @param {bigint} degree */
function rootBits(prime, degree) {
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) if ((root | bit) ** degree <= BigInt(prime) << (32n * degree)) root |= bit;
  return Number(root & 0xffffffffn);
}
const START = primes.slice(0, 8).map((prime) => rootBits(prime, 2n));
const ROUNDS = primes.map((prime) => rootBits(prime, 3n));

/** @param {number} word @param {number} by */
const turn = (word, by) => (word >>> by) | (word << (32 - by));

/** @param {Uint8Array} message */
export function sha256(message) {
  const padded = new Uint8Array(BLOCK * Math.ceil((message.length + 9) / BLOCK));
  padded.set([...message, 0x80]);
  const input = new DataView(padded.buffer);
  input.setUint32(padded.length - 4, 8 * message.length);

  let hash = START;
  for (let start = 0; start < padded.length; start += BLOCK) {
    const words = Array.from({ length: 16 }, (_, n) => input.getInt32(start + 4 * n));
    let [a, b, c, d, e, f, g, h] = hash;
    for (const [n, constant] of ROUNDS.entries()) {
      if (n >= 16) {
        const [x, y] = [words[n - 15], words[n - 2]];
        const mixed = (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
        words[n] = (words[n - 16] + words[n - 7] + mixed) | 0;
      }
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + constant + words[n];
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    }
    hash = [a, b, c, d, e, f, g, h].map((word, n) => (hash[n] + word) | 0);
  }
  return Uint8Array.from(hash.flatMap((word) => [word >>> 24, word >>> 16, word >>> 8, word]));
}

/** @param {Uint8Array} key of at most 64 bytes @param {Uint8Array} message */
export function hmac(key, message) {
  const keyed = (/** @type {number} */ pad, /** @type {Uint8Array} */ bytes) =>
    sha256(Uint8Array.from([...Array.from({ length: BLOCK }, (_, n) => (key[n] ?? 0) ^ pad), ...bytes]));
  return keyed(0x5c, keyed(0x36, message));
}
