/** The top of a gathering's page: where it stands, and the one thing to do next. */
import { find, make, rebuild, write } from "../site/dom.js";
import { dateAndTime, fill } from "../site/words.js";
import { gameOf } from "./arrangement.js";
import { duration } from "./duration.js";
import { me, ownTable } from "./following.js";
import { isHost, mayActForHost, ready, shortName } from "./names.js";
import { drawPauseButton } from "./pause_button.js";
import { drawPodium } from "./podium.js";

/** @param {Gathering} state */
const hasEnough = (state) => ready(state).length >= (state.bots ? 1 : 2);
/** @param {Gathering} state */
const startsRounds = (state) => mayActForHost(state) && !state.starts_at;

/** @param {Gathering} state */
export function drawBanner(state) {
  const { status, round, rounds } = state;
  const [ended, table] = [status === "ended", ownTable(state)];
  write(find("#name"), state.name);
  write(find("#game"), state.words.game);
  const number = status === "open" ? round + 1 : round;
  const progress = rounds ? gettext("Round %(number)s of %(rounds)s") : gettext("Round %(number)s");
  const evening = state.evening > 1 && fill(gettext("Evening %(number)s"), { number: state.evening });
  const stages = [evening, !ended && fill(progress, { number, rounds: rounds ?? 0 })].filter(Boolean);
  write(find("#progress"), stages.map((stage) => `· ${stage}`).join(" "));
  write(find("#news"), news(state));
  rebuild(find("#terms-list"), state.words.terms, () => state.words.terms.map((line) => make("li", "", line)));
  find("#how-to-play", HTMLAnchorElement).search = `game=${gameOf(state)}`;

  drawPodium(state);

  find("#join-form").hidden = !state.may_join;
  find("#to-seat").hidden = !table || ended;
  find("#to-seat", HTMLAnchorElement).href = `/tables/${table}/`;
  find("#elsewhere").hidden = ended || !me(state)?.elsewhere;
  write(find("#invitation-words"), whoMayJoin(state));
  find("#start").hidden = status !== "open" || !startsRounds(state) || !hasEnough(state);
  write(find("#start"), fill(gettext("Start round %(number)s"), { number }));
  find("#by-hand").hidden = find("#start").hidden || !isHost(state) || ready(state).length < 3;
  find("#next-evening").hidden = !state.may_begin;
  drawPauseButton(find("#pause-round"), state);
  find("#invite").hidden = state.you === null && !ended;
  write(find("#invite"), ended ? gettext("Share the standings") : gettext("Invite friends"));
  find("#invite").classList.toggle("primary", status === "open" && startsRounds(state) && !hasEnough(state));
}

/** @param {Gathering} state */
function whoMayJoin({ status, locked }) {
  if (status === "ended") return gettext("Anyone with this link can see the standings.");
  return locked
    ? gettext("The door is locked. This link lets members back in, and nobody new until the host opens it.")
    : gettext("Anyone with this link can join, all evening and after.");
}

/** @param {Gathering} state @param {number} sinceMs since it was received */
export function drawCountdown(state, sinceMs) {
  const ms = (state.next_round_in_ms ?? 0) - sinceMs;
  find("#countdown").hidden = ms <= 0;
  write(find("#countdown"), duration(Math.max(0, ms)));
  write(find("#news"), news(state, ms <= 0));
}

/** @param {Gathering} state @param {boolean} [due] */
function news(state, due = state.next_round_in_ms === 0) {
  if (state.removed) return gettext("The host has removed you from this gathering.");
  if (state.status === "ended") return gettext("The evening is over. Its scores stay at this link.");
  if (state.paused) return gettext("The round is paused.");
  const own = me(state);
  const stage = state.status === "playing" ? inRound(state) : state.starts_at ? byTheClock(state, due) : byHost(state);
  const note = own?.resting
    ? gettext("You are resting, and will not be seated.")
    : own?.elsewhere
      ? gettext("You are at another table. Leave it to be seated here.")
      : !own &&
        state.locked &&
        gettext("The door is locked to newcomers. Ask the host, or if they cannot be reached, whoever runs this site.");
  return [stage, note].filter(Boolean).join(" ");
}

/** @param {Gathering} state */
function inRound(state) {
  const own = me(state);
  if (ownTable(state)) return gettext("Your table is playing.");
  const count = state.tables.filter(({ over }) => !over).length;
  const tables = fill(ngettext("%(count)s table is playing.", "%(count)s tables are playing.", count), { count });
  return own && !own.table && !own.resting && !own.elsewhere ? `${tables} ${gettext("You watch this round.")}` : tables;
}

/** @param {Gathering} state @param {boolean} due */
function byTheClock(state, due) {
  if (due) return hasEnough(state) ? gettext("The round is about to start.") : gettext("Waiting for more players.");
  const start = new Date(state.starts_at ?? "");
  const today = start.toDateString() === new Date().toDateString();
  const time = today
    ? start.toLocaleTimeString(document.documentElement.lang, { timeStyle: "short" })
    : dateAndTime(start);
  const when = state.round ? gettext("A short break.") : fill(gettext("It starts at %(time)s."), { time });
  return state.you === null ? when : `${when} ${gettext("Have this page open to be seated.")}`;
}

/** @param {Gathering} state */
function byHost(state) {
  const count = ready(state).length;
  const people = count
    ? fill(ngettext("%(count)s person is ready.", "%(count)s people are ready.", count), { count })
    : "";
  if (startsRounds(state) && !isHost(state))
    return `${people} ${gettext("The host is not here, so anyone may start.")}`;
  if (startsRounds(state))
    return hasEnough(state) ? people : gettext("Share the link. A round needs two people, or bots.");
  const name = state.members.find(({ id }) => id === state.host)?.name;
  return `${people} ${name ? fill(gettext("%(name)s starts the round."), { name: shortName(state, name) }) : ""}`.trim();
}
