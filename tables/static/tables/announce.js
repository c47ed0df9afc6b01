/** What has just happened, for the ears and for screen readers. */
import { find, make, toast } from "../site/dom.js";
import { fill } from "../site/words.js";
import { WARNING_SECONDS } from "./clock.js";
import { describeMove, kindOf } from "./combos.js";
import { isOver, resultTitle, winnerShown } from "./result.js";
import { SHORT_HAND } from "./seats.js";
import { advice, isMyTurn, mySeat } from "./selection.js";
import { sound } from "./sounds.js";

const LINES_KEPT = 12;

/** @param {string} words */
export function say(words) {
  const log = find("#announcer");
  log.append(make("p", "", words));
  if (log.children.length > LINES_KEPT) log.children[0].remove();
}

/** @param {State} before @param {Model} model @param {(words: string) => void} flash */
export function announce(before, model, flash) {
  const { state } = model;
  const newTurn = state.turn?.id !== before.turn?.id;
  if (state.deal !== before.deal) {
    say(fill(gettext("Deal %(number)s"), { number: state.deal }));
    sound("deal");
  } else if (state.last && newTurn && state.ending !== "stopped") {
    announceMove(state.last, model, flash);
  }
  if ((state.result && (!before.result || state.deal !== before.deal)) || (isOver(state) && !isOver(before))) {
    say(resultTitle(state));
    if (state.you) sound(winnerShown(state) === state.you.seat ? "win" : "lose");
  }
  const nowAway = mySeat(state)?.away && !mySeat(before)?.away;
  if (nowAway || (newTurn && (isMyTurn(state) || state.you?.legal.length) && !mySeat(state)?.away)) {
    say(advice(model));
    sound("turn");
  }
}

/** @param {Move} move @param {Model} model @param {(words: string) => void} flash */
function announceMove(move, { state, rules }, flash) {
  const seat = state.seats[move.seat];
  say(describeMove(seat?.name ?? "", move, rules));
  if (move.by === "timeout" && move.seat === state.you?.seat && !seat?.away) {
    toast(gettext("Time ran out. Once more, and a bot plays for you."));
  }
  const [kind, beaten] = [kindOf(move.cards, rules), state.trick[state.trick.length - 2]?.cards];
  const crossed = kind && beaten && (kindOf(beaten, rules) !== kind || beaten.length !== move.cards.length);
  const moment = crossed && !rules.bombBeatsAll ? gettext("Chop!") : kind === "bomb" ? gettext("Bomb!") : "";
  if (moment) flash(moment);
  sound(moment ? "bomb" : kind ? "play" : "pass");
  if (kind && seat?.cards && seat.cards <= SHORT_HAND) {
    say(`${seat.name}: ${fill(ngettext("%(count)s card", "%(count)s cards", seat.cards), { count: seat.cards })}`);
  }
}

/** @type {number | null} */
let lastSecond = null;

/** @param {State} state @param {number | null} seconds left of the turn */
export function countDown(state, seconds) {
  const warn = seconds !== lastSecond && seconds && seconds <= WARNING_SECONDS && isMyTurn(state);
  lastSecond = seconds;
  if (!warn || mySeat(state)?.away) return;
  sound("tick");
  if (seconds === WARNING_SECONDS) say(gettext("Five seconds left."));
}
