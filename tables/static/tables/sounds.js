/** Sounds and the buzz. The sounds are made on the spot from noise and tones, so there is nothing to download. */
import { prefers } from "../site/preferences.js";
import { keep, recall } from "../site/storage.js";

/**
 * @typedef {object} Stroke one short sound, which dies away
 * @property {number} at seconds from the start
 * @property {number} seconds
 * @property {number} gain
 * @property {number} hertz a tone's pitch, or the middle of a band of noise
 * @property {OscillatorType} [wave] none for noise
 * @property {number} [fall] the share of its pitch at which it ends
 */

/** Paper on paper. @returns {Stroke} */
const snap = (at = 0, hertz = 3200, gain = 0.7, seconds = 0.035) => ({ at, seconds, gain, hertz, fall: 0.6 });
/** The table under it. @returns {Stroke} */
const thud = (at = 0, hertz = 150, gain = 0.35, seconds = 0.08) => ({
  at,
  seconds,
  gain,
  hertz,
  wave: "sine",
  fall: 0.5,
});
/** @param {number[]} notes @returns {Stroke[]} */
const plucked = (notes, apart = 0.11, seconds = 0.35, gain = 0.16) =>
  notes.map((hertz, place) => ({ at: place * apart, seconds, gain, hertz, wave: "triangle" }));
/** @param {number} count @param {(place: number) => Stroke} stroke */
const times = (count, stroke) => Array.from({ length: count }, (_, place) => stroke(place));
const firecrackers = (from = 0) => times(9, (n) => snap(from + 0.07 * n + 0.04 * Math.random(), 1500, 1, 0.06));

/** Tunes keep to the five notes of Vietnamese music. @type {Record<string, (cards: number) => Stroke[]>} */
const SOUNDS = {
  pick: () => [snap(0, 5200, 0.2, 0.02)],
  play: (cards) => [...times(Math.min(cards, 5), (n) => snap(0.028 * n, 2600 + 900 * Math.random())), thud(0.01)],
  pass: () => [thud(0, 230, 0.2, 0.04), thud(0.09, 210, 0.16, 0.04)],
  deal: () => times(13, (n) => snap(0.042 * n, 3400 + 1200 * Math.random(), 0.4, 0.05)),
  chop: () => [snap(0, 6000, 0.9, 0.12), snap(0.1, 1200, 1, 0.1), thud(0.1, 110, 0.7, 0.3)],
  bomb: () => [...firecrackers(), thud(0, 90, 0.6, 0.4)],
  frozen: () => [...plucked([3136, 2637, 2093, 1760], 0.07, 0.5, 0.06), snap(0, 8000, 0.2, 0.5)],
  out: () => plucked([784, 1047]),
  coin: () => plucked([2349, 3136], 0.04, 0.14, 0.05),
  turn: () => plucked([659, 880], 0.1, 0.22),
  round: () => plucked([587, 784, 1175], 0.14),
  tick: () => plucked([1047], 0, 0.06),
  win: () => plucked([523, 587, 784, 880, 1047], 0.09),
  session: () => [...plucked([523, 587, 698, 784, 880, 1047, 1175, 1568], 0.1, 0.5), ...firecrackers(0.8)],
  lose: () => plucked([440, 392], 0.18, 0.3, 0.1),
};

// Of two tabs at one table, the one that was last touched makes the sounds.
const SPEAKER = "speaker";
const tab = String(Math.random());
const speaker = () => recall(SPEAKER, ["", ""]);

/** @type {AudioContext | undefined} */
let audio;
/** @type {AudioBuffer | undefined} */
let noise;
let touched = false;

/** Browsers allow sound and vibration only after a touch or a key. */
export function allowSounds() {
  addEventListener("pagehide", () => speaker()[1] === tab && keep(SPEAKER, ["", ""]));
  for (const gesture of ["pointerup", "keydown"]) {
    addEventListener(gesture, ({ isTrusted }) => {
      touched ||= isTrusted;
      if (!prefers("sound")) return;
      keep(SPEAKER, [location.pathname, tab]);
      audio ??= new AudioContext();
      if (audio.state !== "running") audio.resume().catch(() => {});
    });
  }
}

/** @param {string} name @param {number} [cards] how many were played */
export function sound(name, cards = 1) {
  const [page, speaking] = speaker();
  if (audio?.state !== "running" || !prefers("sound") || (page === location.pathname && speaking !== tab)) return;
  for (const stroke of SOUNDS[name](cards)) strike(audio, stroke);
}

export function buzz() {
  if (touched && prefers("buzz") && navigator.vibrate) navigator.vibrate([40, 60, 40]);
}

/** @param {AudioContext} context @param {Stroke} stroke */
function strike(context, { at, seconds, gain, hertz, wave, fall = 1 }) {
  if (!noise) {
    noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
    noise.getChannelData(0).set(noise.getChannelData(0).map(() => 2 * Math.random() - 1));
  }
  const [start, end] = [context.currentTime + at, context.currentTime + at + seconds];
  const pitched = wave
    ? new OscillatorNode(context, { type: wave })
    : new BiquadFilterNode(context, { type: "bandpass" });
  const source = pitched instanceof OscillatorNode ? pitched : new AudioBufferSourceNode(context, { buffer: noise });
  const volume = new GainNode(context);
  if (source !== pitched) source.connect(pitched);
  pitched.frequency.setValueAtTime(hertz, start).exponentialRampToValueAtTime(hertz * fall, end);
  volume.gain.setValueAtTime(gain, start).exponentialRampToValueAtTime(0.001, end);
  pitched.connect(volume).connect(context.destination);
  source.start(start);
  source.stop(end);
}
