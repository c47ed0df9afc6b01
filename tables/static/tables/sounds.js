/** Sounds, made from plain tones so that there is nothing to download. */
import { prefers } from "../site/preferences.js";
import { keep, recall } from "../site/storage.js";

/** @type {Record<string, {wave: OscillatorType, notes: number[], each: number, fall?: number}>} */
const SOUNDS = {
  play: { wave: "triangle", notes: [420], each: 0.07, fall: 0.3 },
  pass: { wave: "sine", notes: [200], each: 0.08, fall: 0.7 },
  deal: { wave: "triangle", notes: [500, 540, 500, 560, 520, 580], each: 0.04, fall: 0.4 },
  turn: { wave: "sine", notes: [660, 880], each: 0.11 },
  round: { wave: "triangle", notes: [587, 784, 1175], each: 0.14 },
  tick: { wave: "sine", notes: [1050], each: 0.05 },
  bomb: { wave: "sawtooth", notes: [130], each: 0.5, fall: 0.2 },
  win: { wave: "triangle", notes: [523, 659, 784, 1047], each: 0.13 },
  lose: { wave: "triangle", notes: [392, 330], each: 0.18 },
};

// Of two tabs at one table, the one that was last touched makes the sounds.
const SPEAKER = "speaker";
const tab = String(Math.random());
const speaker = () => recall(SPEAKER, ["", ""]);

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow sound only after a touch or a key. */
export function allowSounds() {
  addEventListener("pagehide", () => speaker()[1] === tab && keep(SPEAKER, ["", ""]));
  for (const gesture of ["pointerup", "keydown"]) {
    addEventListener(gesture, () => {
      if (!prefers("sound")) return;
      keep(SPEAKER, [location.pathname, tab]);
      audio ??= new AudioContext();
      if (audio.state !== "running") audio.resume().catch(() => {});
    });
  }
}

/** @param {string} name */
export function sound(name) {
  const [page, speaking] = speaker();
  if (audio?.state !== "running" || !prefers("sound") || (page === location.pathname && speaking !== tab)) return;
  const { wave, notes, each, fall = 1 } = SOUNDS[name];
  for (const [place, frequency] of notes.entries()) {
    const start = audio.currentTime + place * each;
    const [tone, volume] = [new OscillatorNode(audio, { type: wave }), new GainNode(audio)];
    tone.frequency.setValueAtTime(frequency, start).exponentialRampToValueAtTime(frequency * fall, start + each);
    volume.gain.setValueAtTime(0.18, start).exponentialRampToValueAtTime(0.001, start + each * 1.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + each * 1.5);
  }
}
