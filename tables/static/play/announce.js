/** What has just happened, for the ears and for screen readers. */

import { describeMove } from "../board/combos.js";
import { paymentInWords } from "../board/payments.js";
import { SHORT_HAND } from "../board/seats.js";
import { say, toast } from "../site/dom.js";
import { fill } from "../site/words.js";
import { buzz, sound } from "../tables/sounds.js";
import { WARNING_SECONDS } from "./clock.js";
import { momentsOf } from "./moments.js";
import { hasMoved, hasNewResult } from "./progress.js";
import { resultTitle } from "./result.js";
import { advice, isMyTurn, mySeat } from "./selection.js";

/** @param {State} before @param {Model} model */
export function announce(before, model) {
  const { state } = model;
  const newTurn = state.turn?.id !== before.turn?.id;
  announceCompany(before, state);
  if (state.paused !== before.paused && !(state.pause ?? before.pause)?.automatic) {
    say(state.paused ? gettext("Paused") : gettext("Play goes on."));
  }
  if (state.deal !== before.deal) {
    say(fill(gettext("Deal %(number)s"), { number: state.deal }));
    sound("deal");
  } else if (state.last && hasMoved(before, state)) {
    announceMove(state.last, model);
    for (const { words, note } of momentsOf(before, model)) say(`${words} ${note ?? ""}`);
  }
  if (hasNewResult(before, state)) {
    say(resultTitle(model));
    const names = state.seats.map((seat) => seat?.name ?? "");
    const paid = state.result?.payments.map(
      (each) => `${paymentInWords(each, names)}: ${model.rules.paymentKinds[each.kind]}.`,
    );
    if (paid && model.rules.byPoints) say(paid.join(" "));
  }
  const nowAway = mySeat(state)?.away && !mySeat(before)?.away;
  if (nowAway || (newTurn && (isMyTurn(state) || state.you?.legal.length) && !mySeat(state)?.away)) {
    say(advice(model));
    if (model.passing) return;
    sound("turn");
    buzz();
  }
}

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

/** @param {Move} move @param {Model} model */
function announceMove(move, { state, rules }) {
  const seat = state.seats[move.seat];
  say(describeMove(seat?.name ?? "", move, rules));
  if (move.by === "timeout" && move.seat === state.you?.seat && !seat?.away) {
    toast(gettext("Time ran out. Once more, and a bot plays for you."));
  }
  sound(move.cards.length ? "play" : "pass", move.cards.length);
  if (move.cards.length && seat?.cards && seat.cards <= SHORT_HAND) {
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
