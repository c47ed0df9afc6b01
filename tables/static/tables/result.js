/** The panel at the end of a deal, and of the session. */
import { refillInWords } from "../accounts/balance.js";
import { find, make, rebuild, write } from "../site/dom.js";
import { chips, fill, signedChips } from "../site/words.js";
import { cardRow } from "./cards.js";
import { instantWinName } from "./combos.js";
import { labelOf } from "./labels.js";
import { winMarks } from "./seats.js";
import { mySeat } from "./selection.js";

/** @param {State} state */
export const isOver = (state) => state.status === "finished" || state.status === "settled";

/** Of the session once it is over, which may be nobody; until then, of the deal. @param {State} state */
export const winnerShown = (state) => (isOver(state) ? state.winner : state.result?.winner);

/** @param {State} state */
export function resultTitle(state) {
  if (state.ending === "stopped") return gettext("Staff stopped this table");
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
  write(title, resultTitle(state));
  write(find("#result-note"), note(state));

  const order = [...state.seats.keys()];
  if (over) order.sort((a, b) => (state.seats[b]?.wins ?? 0) - (state.seats[a]?.wins ?? 0));
  rebuild(find("#result-rows"), [state.result, state.seats, state.status], () => order.map((seat) => row(model, seat)));

  const buttons = find("#after-session");
  const justEnded = over && (buttons.hidden || !buttons.dataset.drawn);
  buttons.hidden = !over;
  buttons.dataset.drawn = "true";
  drawRematch(model);
  // The title and not Rematch, which a last press of Enter would otherwise hit.
  if (justEnded && state.you && !document.querySelector("dialog[open]")) title.focus({ preventScroll: true });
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
  write(find("#rematch-cost"), `${cost} ${refillInWords(meAfterPayout)}`.trim());
  find("#refill").hidden = !state.you || meAfterPayout?.refill_in_ms !== 0;
}

/** @param {State} state */
function note({ result, status, stake, seats }) {
  const nothingWon = status === "settled" && seats.every((seat) => !seat?.wins);
  if (stake && nothingWon) return gettext("The buy-ins are returned.");
  const instant = result?.instant_win ? instantWinName(result.instant_win) : "";
  const paid = !stake ? "" : { finished: gettext("Paying out…"), settled: gettext("Chips are paid.") }[String(status)];
  return [instant, paid].filter(Boolean).join(" · ");
}

/** @param {Model} model @param {number} number */
function row({ state, rules, winsNeeded }, number) {
  const { result, stake } = state;
  const seat = /** @type {Seat} */ (state.seats[number]);
  const name = labelOf(state, number);
  const wonDeal = result?.winner === number;
  const marks = make("span", "wins", ...winMarks(seat.wins, winsNeeded));
  marks.setAttribute("role", "img");
  marks.setAttribute("aria-label", fill(ngettext("%(count)s win", "%(count)s wins", seat.wins), { count: seat.wins }));
  const change = isOver(state) ? seat.net : stake * pointsOf(result?.payments ?? [], number);
  const item = make(
    "li",
    winnerShown(state) === number ? "winner" : "",
    make("span", "name", number === state.you?.seat ? fill(gettext("%(name)s (you)"), { name }) : name),
    marks,
    make("strong", "amount", stake ? signedChips(change) : ""),
  );
  if (state.rating_changes) item.append(ratingChange(state.rating_changes[number]));
  item.classList.toggle("rated", state.rating_changes !== null);
  // The winner's row shows the play that won; the others, what was left.
  const cards = wonDeal && !result.instant_win ? (state.top?.cards ?? []) : (result?.hands[number] ?? []);
  if (cards.length) item.append(make("p", "shown", cardRow(cards, rules)));
  if (wonDeal && !result.instant_win)
    item.lastElementChild?.append(make("span", "last-play small", gettext("Last play")));
  return item;
}

/** @param {Payment[]} payments @param {number} seat */
const pointsOf = (payments, seat) =>
  payments.reduce((sum, { from, to, points }) => sum + (to === seat ? points : from === seat ? -points : 0), 0);

/** @param {number | null} points */
function ratingChange(points) {
  const element = make("span", "rating-change small");
  if (points === null) return element;
  const change = signedChips(points);
  element.append(`★${change}`);
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", fill(gettext("Rating %(change)s"), { change }));
  return element;
}
