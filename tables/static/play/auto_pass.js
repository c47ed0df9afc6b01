/** The pass that the page makes when there is no play. It waits as its player does, so the wait shows rivals nothing. */
import { prefers } from "../site/preferences.js";
import { keep, recall } from "../site/storage.js";
import { isAlone, isMyTurn, mySeat } from "./selection.js";

const BESIDE_BOTS_MS = 600; // long enough to see what was played, and bots do not watch the clock
const USUAL_MS = [1000, 1400, 1800, 2300, 3000]; // until the player has passed as often by choice
const [SHORTEST_MS, LONGEST_MS] = [600, 6000];
const KEPT = 15;

const chosenPasses = () => recall("passTimes", USUAL_MS);

/** @param {number[]} chosen how long the player took over passes that they chose @param {number} turnMs */
export function beat(chosen, turnMs, random = Math.random) {
  const ms = chosen[Math.floor(random() * chosen.length)] * (0.85 + 0.3 * random());
  return Math.min(Math.max(SHORTEST_MS, ms), LONGEST_MS, turnMs / 2);
}

/** @param {Model} model @param {() => void} pass */
export function createAutoPass(model, pass) {
  let [timer, turnSeenAt] = [0, 0];
  // A pass is a move, so without this a player who has walked away would never be marked away.
  let unattended = false;

  /** Call it when a turn begins or goes on, and when the setting changes. */
  function tend() {
    const { state } = model;
    clearTimeout(timer);
    const isForced = isMyTurn(state) && !state.you?.legal.length && !mySeat(state)?.away && !state.paused;
    model.passing = isForced && prefers("autoPass") && !unattended && !model.scripted;
    if (model.passing) timer = setTimeout(pass, isAlone(state) ? BESIDE_BOTS_MS : beat(chosenPasses(), model.turnMs));
  }

  function newTurn() {
    const { last, you } = model.state;
    unattended ||= last?.by === "timeout" && last.seat === you?.seat;
    turnSeenAt = performance.now();
    tend();
  }

  /** Call it when the player passes by hand. */
  function learn() {
    const ms = Math.round(performance.now() - turnSeenAt);
    if (model.state.you?.legal.length && !model.scripted) keep("passTimes", [...chosenPasses(), ms].slice(-KEPT));
  }

  for (const sign of ["pointerdown", "keydown"]) {
    addEventListener(sign, () => {
      unattended = false;
    });
  }
  return { tend, newTurn, learn };
}
