/** What has just happened, for the ears and for screen readers. */

import { describeMove, kindOf } from "../board/combos.js";
import { labelOf } from "../board/labels.js";
import { paymentInWords } from "../board/payments.js";
import { SHORT_HAND } from "../board/seats.js";
import { find, make, toast } from "../site/dom.js";
import { fill } from "../site/words.js";
import { sound } from "../tables/sounds.js";
import { WARNING_SECONDS } from "./clock.js";
import { isOver, resultTitle, winnerShown } from "./result.js";
import { advice, isMyTurn, mySeat } from "./selection.js";

const LINES_KEPT = 12;

/** @typedef {(moment: "chop" | "bomb" | "out", words: string, note?: string) => void} Flash */

/** @param {string} words */
export function say(words) {
  const log = find("#announcer");
  log.append(make("p", "", words));
  if (log.children.length > LINES_KEPT) log.children[0].remove();
}

/** @param {State} before @param {Model} model @param {Flash} flash */
export function announce(before, model, flash) {
  const { state } = model;
  const newTurn = state.turn?.id !== before.turn?.id;
  announceCompany(before, state);
  if (state.paused !== before.paused && !(state.pause ?? before.pause)?.automatic) {
    say(state.paused ? gettext("Paused") : gettext("Play goes on."));
  }
  if (state.deal !== before.deal) {
    say(fill(gettext("Deal %(number)s"), { number: state.deal }));
    sound("deal");
  } else if (state.last && newTurn && state.ending !== "stopped" && moved(before, state)) {
    announceMove(state.last, model, flash);
  }
  if ((state.result && (!before.result || state.deal !== before.deal)) || (isOver(state) && !isOver(before))) {
    say(resultTitle(model));
    const names = state.seats.map((seat) => seat?.name ?? "");
    const paid = state.result?.payments.map(
      (each) => `${paymentInWords(each, names)}: ${model.rules.paymentKinds[each.kind]}.`,
    );
    if (paid && model.rules.byPoints) say(paid.join(" "));
    if (state.you) sound(winnerShown(state) === state.you.seat ? "win" : "lose");
  }
  const nowAway = mySeat(state)?.away && !mySeat(before)?.away;
  if (nowAway || (newTurn && (isMyTurn(state) || state.you?.legal.length) && !mySeat(state)?.away)) {
    say(advice(model));
    sound("turn");
  }
}

/** A turn is also given anew when someone takes a bot's seat. @param {State} before @param {State} state */
const moved = (before, state) =>
  JSON.stringify([before.last, before.turn?.seat]) !== JSON.stringify([state.last, state.turn?.seat]);

/** @param {State} before @param {State} state */
function announceCompany(before, state) {
  if (before.you && !state.you && state.status === "waiting")
    toast(gettext("You no longer have a seat at this table."));
  for (const [number, seat] of state.seats.entries()) {
    const was = before.seats[number];
    if (!seat || !was || number === state.you?.seat || before.status !== "playing") continue;
    const names = { name: seat.name, bot: was.name };
    if (was.bot && !seat.bot) toast(fill(gettext("%(name)s has joined, in place of %(bot)s."), names));
    else if (was.left && !seat.left) toast(fill(gettext("%(name)s is back."), names));
  }
}

/** @param {Move} move @param {Model} model @param {Flash} flash */
function announceMove(move, { state, rules }, flash) {
  const seat = state.seats[move.seat];
  say(describeMove(seat?.name ?? "", move, rules));
  if (move.by === "timeout" && move.seat === state.you?.seat && !seat?.away) {
    toast(gettext("Time ran out. Once more, and a bot plays for you."));
  }
  const kind = kindOf(move.cards, rules);
  const names = state.seats.map((_, number) => labelOf(state, number));
  const chop = isChop(move, state, rules);
  const moment = chop ? gettext("Chop!") : kind === "bomb" ? gettext("Bomb!") : "";
  const worth = state.chop ? paymentInWords(state.chop, names) : "";
  const place = kind && state.turn && seat?.place ? rules.placeNames[seat.place - 1] : "";
  if (moment) flash(chop ? "chop" : "bomb", moment, worth);
  else if (place) flash("out", gettext("Out!"), `${names[move.seat]} · ${place}`);
  if (worth) say(`${moment} ${worth}.`);
  if (place) say(`${seat?.name}: ${place}`);
  sound(moment ? "bomb" : kind ? "play" : "pass");
  if (kind && seat?.cards && seat.cards <= SHORT_HAND) {
    say(`${seat.name}: ${fill(ngettext("%(count)s card", "%(count)s cards", seat.cards), { count: seat.cards })}`);
  }
}

/** Where chops pay, the server says which are. @param {Move} move @param {State} state @param {Rules} rules */
function isChop({ cards }, state, rules) {
  if (rules.penalties) return state.chop !== null;
  const kind = kindOf(cards, rules);
  return !rules.bombBeatsAll && state.trick.length > 1 && (kind === "bomb" || kind === "pairs");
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
