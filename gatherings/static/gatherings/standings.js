/** The standings, and the tables of the latest rounds. */

import { find, make, rebuild, write } from "../site/dom.js";
import { fill, signedChips } from "../site/words.js";
import { nameLink } from "../tables/name_link.js";
import { ownTable } from "./following.js";
import { isHost, portrait, shortName, tonight } from "./names.js";

/** @param {Gathering} state */
export function drawStandings(state) {
  const { tables, status, host, second_host, you } = state;
  const members = tonight(state);
  find("#nobody").hidden = members.length > 0;
  const count = state.more_members;
  find("#more-members").hidden = !count || state.evening > 1;
  write(find("#more-members"), fill(gettext("The spreadsheet also has %(count)s more who have left."), { count }));
  keepingFocus(() => {
    rebuild(find("#standings"), [members, tables, status, host, second_host, you], () =>
      members.map((each) => row(state, each)),
    );
    const numbers = [...new Set(tables.map(({ round }) => round))];
    rebuild(find("#rounds"), [tables, you, members.map(({ name }) => name)], () =>
      numbers.flatMap((number) => roundOf(state, number)),
    );
  });
}

/** Someone else's result must not take the keyboard's place. @param {() => void} redraw */
function keepingFocus(redraw) {
  const id = document.activeElement?.id;
  redraw();
  if (id && document.activeElement?.id !== id) document.getElementById(id)?.focus({ preventScroll: true });
}

/** @param {Gathering} state @param {Member} member */
function row(state, member) {
  const mayAct = isHost(state) && member.id !== state.you;
  const short = shortName(state, member.name);
  const name = mayAct ? make("button", "as-link", short) : nameLink(member.name, { label: short });
  if (mayAct) Object.assign(name, { id: `member-${member.id}`, value: member.id });
  const asGuest = member.name.slice(short.length).replace(/^ \(|\)$/g, "");
  const notes = [
    member.id === state.host && gettext("Host"),
    member.id === state.second_host && gettext("Second host"),
    member.program && gettext("Program"),
    doing(state, member),
    asGuest,
  ]
    .filter(Boolean)
    .join(" · ");
  const who = make("div", "who", portrait(member), make("p", "grow", name, make("small", "muted", notes)));
  who.classList.toggle("here", member.present && state.status !== "ended");
  return make(
    "tr",
    member.id === state.you ? "own" : "",
    make("td", "place", String(member.place ?? "")),
    make("td", "grow", who),
    make("td", "amount score", member.place ? signedChips(member.score) : "–"),
    make("td", "amount", member.place ? String(member.wins) : "–"),
  );
}

/** @param {Gathering} state @param {Member} member */
function doing({ status, tables }, { left, resting, present, elsewhere, table }) {
  const at = tables.find(({ id, over }) => id === table && !over);
  if (status === "ended") return "";
  if (left) return gettext("Has left");
  if (at) return fill(gettext("At table %(number)s"), { number: at.number });
  if (resting) return gettext("Resting");
  if (present && elsewhere) return gettext("At another table");
  return present ? gettext("Here") : gettext("Not here");
}

/** @param {Gathering} state @param {number} number */
function roundOf(state, number) {
  const items = state.tables.filter(({ round }) => round === number).map((table) => tableItem(state, table));
  return [make("h3", "", fill(gettext("Round %(number)s"), { number })), make("ul", "rows panel", ...items)];
}

/** @param {Gathering} state @param {RoundTable} table */
function tableItem(state, { id, number, over, players }) {
  const lines = players.map(({ name, points, program }) =>
    make(
      "li",
      "",
      nameLink(name, { label: shortName(state, name), program }),
      points === null ? "" : make("span", "amount", signedChips(points)),
    ),
  );
  const words = over ? gettext("Replays") : id === ownTable(state) ? gettext("Return") : gettext("Watch");
  const link = Object.assign(make("a", "button", words), {
    id: `at-${id}`,
    href: `/tables/${id}/${over ? "deals/" : ""}`,
  });
  const title = make("span", "muted small", fill(gettext("Table %(number)s"), { number }));
  return make("li", "", make("ul", "grow players", ...lines), make("div", "table-link", title, link));
}
