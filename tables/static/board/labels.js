/** Short names for the people at one table, no two the same. */

const LETTERS = 12;

/** Of a guest such as "Lan (Guest 4821)". @param {string} name */
export const nicknameIn = (name) => name.match(/^(.+) \(.+\)$/)?.[1];

/** Not a guest's, a bot's or a deleted one's. accounts/names.py says the same. @param {string} name */
export const hasProfile = (name) => !/^(.*\)|(Guest|Khách|Deleted) \d+|Bot (Mai|Lan|Cúc|Trúc)|\??)$/.test(name);

/** A long Vietnamese name keeps its end, which is what its owner is called by. @param {string} name @returns {string[]} */
function ways(name) {
  const nickname = nicknameIn(name);
  if (nickname)
    return /** @type {string[]} */ ([ways(nickname)[0], `${ways(nickname)[0]} #${name.match(/\d+(?=\)$)/)}`]);
  const words = name.split(" ");
  const kept = [...words];
  while (kept.length > 1 && kept.join(" ").length > LETTERS) kept.shift();
  const dropped = words.slice(0, words.length - kept.length);
  const end = kept.join(" ");
  const short = end.length > LETTERS ? `${end.slice(0, 6)}…${end.slice(-5)}` : end;
  if (!dropped.length) return [short];
  return [short, `${dropped.map((word) => word[0]).join(".")}. ${short}`, `${words[0]} ${words[words.length - 1]}`];
}

/** @param {string[]} names by seat; an empty one is a free seat */
export function labels(names) {
  const all = names.map(ways);
  const alike = (/** @type {string} */ a, /** @type {string} */ b) => a.toLowerCase() === b.toLowerCase();
  return all.map((own, seat) => {
    if (!names[seat] || own[0] === names[seat]) return names[seat];
    const others = all.filter((_, other) => other !== seat).flat();
    return own.find((way) => !others.some((theirs) => alike(way, theirs))) ?? `${seat + 1}· ${own[0]}`;
  });
}

/** Of who sits there, or of someone for whom a free seat is held. @param {State} state @param {number} seat */
export function labelOf(state, seat) {
  const awaited = [...(state.held?.names ?? [])];
  return labels(state.seats.map((each) => each?.name ?? awaited.shift() ?? ""))[seat] ?? "";
}
