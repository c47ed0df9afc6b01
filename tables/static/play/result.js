/** The panel at the end of a deal, and of the session. */
import { refillInWords } from "../accounts/balance.js";
import { cardRow } from "../board/cards.js";
import { instantWinName } from "../board/combos.js";
import { labelOf } from "../board/labels.js";
import { paymentItems, pointsInBrief, pointsOf } from "../board/payments.js";
import { winMarks } from "../board/seats.js";
import { find, make, rebuild, write } from "../site/dom.js";
import { chips, fill, signedChips } from "../site/words.js";
import { podium, portrait } from "./podium.js";
import { isOver, winnerShown } from "./progress.js";
import { mySeat } from "./selection.js";

/** @param {Model} model */
export function resultTitle({ state, stoppedInWords }) {
  if (state.ending === "stopped") return stoppedInWords ?? gettext("Staff stopped this table");
  if (state.ending === "abandoned") return gettext("The session ended because everyone was away");
  const winner = winnerShown(state) ?? -1;
  const [mine, name] = [winner === state.you?.seat, state.seats[winner]?.name ?? ""];
  if (isOver(state))
    return mine ? gettext("You win the session!") : fill(gettext("%(name)s wins the session"), { name });
  return mine ? gettext("You win the deal!") : fill(gettext("%(name)s wins the deal"), { name });
}

/** @param {Model} model */
export function drawResult(model) {
  const { state } = model;
  const [panel, title, over] = [find("#result"), find("#result-title"), isOver(state)];
  panel.hidden = !over && !state.result;
  find("#back-from-result").hidden = over || !mySeat(state)?.away;
  if (panel.hidden) return;
  write(title, resultTitle(model));
  write(find("#result-note"), note(model));

  const shown = [state.result, state.seats, state.status];
  panel.classList.toggle("mine", winnerShown(state) === state.you?.seat);
  drawHaul(model);
  find("#podium").hidden = !over;
  rebuild(find("#podium"), shown, () => (over ? podium(model) : []));
  const dealWinner = over ? null : state.seats[state.result?.winner ?? -1];
  rebuild(find("#went-out"), dealWinner?.avatar ?? null, () => (dealWinner ? [portrait(dealWinner)] : []));
  drawReviewLink(state);
  rebuild(find("#result-rows"), shown, () => (state.result ? ranked(model).map((seat) => row(model, seat)) : []));
  const payments = model.rules.byPoints ? (state.result?.payments ?? []) : [];
  const names = state.seats.map((_, seat) => labelOf(state, seat));
  const table = { names, rules: model.rules, stake: state.stake, own: state.you?.seat };
  rebuild(find("#result-payments"), shown, () => paymentItems(payments, table));
  find("#result-payments").hidden = !payments.length;
  find("#last-deal").hidden = !state.result || !over;

  const buttons = find("#after-session");
  const justEnded = over && (buttons.hidden || !buttons.dataset.drawn);
  buttons.hidden = !over;
  buttons.dataset.drawn = "true";
  if (document.querySelector("#rematch")) drawRematch(model);
  // The title and not Rematch, which a last press of Enter would otherwise hit.
  if (justEnded && state.you && !document.querySelector("dialog[open]")) title.focus({ preventScroll: true });
}

/** What the deal was worth to the player. @param {Model} model */
function drawHaul({ state, rules }) {
  const points = state.you && state.result && !isOver(state) ? pointsOf(state.result.payments, state.you.seat) : null;
  const worthShowing = points !== null && (state.stake > 0 || rules.byPoints);
  write(find("#haul"), !worthShowing ? "" : state.stake ? signedChips(state.stake * points) : pointsInBrief(points));
}

/** In a new tab while the session goes on. @param {State} state */
function drawReviewLink(state) {
  const link = find("#review-deal", HTMLAnchorElement);
  link.hidden = !state.you?.may_review;
  link.href = `/tables/${state.id}/deals/${state.deal}/?review`;
  link.target = isOver(state) ? "" : "_blank";
}

/** @param {Model} model */
function drawRematch({ state, meAfterPayout }) {
  const missing = state.buy_in - (meAfterPayout?.balance ?? Infinity);
  const cost =
    missing > 0
      ? fill(gettext("You need %(amount)s more chips for a rematch."), { amount: chips(missing) })
      : fill(gettext("A rematch has a buy-in of %(amount)s."), { amount: chips(state.buy_in) });
  find("#rematch").hidden = !state.you || missing > 0;
  write(find("#rematch"), state.rematch ? gettext("Join rematch") : gettext("Rematch"));
  find("#new-table").hidden = !state.rematch || !find("#rematch").hidden;
  find("#rematch-cost").hidden = !state.you || !state.stake;
  write(find("#rematch-cost"), missing > 0 ? `${cost} ${refillInWords(meAfterPayout)}`.trim() : cost);
  // Beside Rematch it would be a second main button, for someone who is not short.
  find("#refill").hidden = !state.you || missing <= 0 || meAfterPayout?.refill_in_ms !== 0;
}

/** By the deal's places, where it has any. @param {Model} model */
function ranked({ state, rules }) {
  const place = (/** @type {number} */ seat) => state.seats[seat]?.place ?? state.seats.length;
  const order = [...state.seats.keys()];
  return rules.byPoints ? order.sort((a, b) => place(a) - place(b)) : order;
}

/** @param {Model} model */
function note({ state, rules, meAfterPayout }) {
  const { result, status, stake, seats } = state;
  const nothingWon = status === "settled" && seats.every((seat) => !seat?.wins);
  if (stake && nothingWon) return gettext("The buy-ins are returned.");
  const instant = result?.instant_win ? instantWinName(result.instant_win) : "";
  const paid = !stake ? "" : { finished: gettext("Paying out…"), settled: gettext("Chips are paid.") }[String(status)];
  const early = rules.byPoints && state.ending === "won" && state.deal < state.terms.length;
  const balance = stake && state.you && meAfterPayout && !meAfterPayout.guest && chips(meAfterPayout.balance);
  const notes = [early && gettext("It ended early, as a seat has nothing left."), paid];
  if (balance) notes.push(fill(gettext("You have %(amount)s."), { amount: balance }));
  return [instant, notes.filter(Boolean).join(" ")].filter(Boolean).join(" · ");
}

/** @param {Model} model @param {number} number */
function row({ state, rules, winsNeeded }, number) {
  const { result, stake } = state;
  const seat = /** @type {Seat} */ (state.seats[number]);
  const name = labelOf(state, number);
  const points = pointsOf(result?.payments ?? [], number);
  const place = seat.place === 1 ? pgettext("place", "First") : rules.placeNames[(seat.place ?? 0) - 1];
  const badge = seat.frozen ? gettext("Frozen") : place;
  const item = make(
    "li",
    result?.winner === number ? "winner" : "",
    make(
      "span",
      "name",
      ...(badge ? [make("span", "badge", badge), " "] : []),
      number === state.you?.seat ? fill(gettext("%(name)s (you)"), { name }) : name,
    ),
    rules.byPoints ? make("span", "points", stake ? "" : pointsInBrief(points)) : wins(seat, winsNeeded),
    make("strong", "amount", stake ? signedChips(stake * points) : ""),
  );
  // The seat that ended the deal shows the play that did it; the others, what was left.
  const endedIt = result !== null && state.top?.seat === number;
  const cards = endedIt ? (state.top?.cards ?? []) : (result?.hands[number] ?? []);
  if (cards.length) item.append(make("p", "shown", cardRow(cards, rules)));
  if (endedIt) item.lastElementChild?.append(make("span", "last-play small", gettext("Last play")));
  return item;
}

/** @param {Seat} seat @param {number} needed */
function wins(seat, needed) {
  const marks = make("span", "wins", ...winMarks(seat.wins, needed));
  marks.setAttribute("role", "img");
  marks.setAttribute("aria-label", fill(ngettext("%(count)s win", "%(count)s wins", seat.wins), { count: seat.wins }));
  return marks;
}
