/** Invitations, and the call to a gathering's round, on whatever page a player has open. */

import { callToSeat } from "../gatherings/seat_call.js";
import { find, make, onClick, rebuild, toast } from "../site/dom.js";
import { keep, recall } from "../site/storage.js";
import { fill } from "../site/words.js";

/**
 * @typedef {{id: number, name: string, avatar: string, link: string, gathering: string | null}} Call
 * @typedef {{type: "state", invitations: Call[], table: string | null}} Inbox
 */

const ANSWERS_KEPT = 20;

const answered = () => recall("answered", /** @type {(number | string)[]} */ ([])).map(String);
/** @type {Inbox} */
let inbox = { type: "state", invitations: [], table: null };
let hasTyped = false;

function draw() {
  const notice = find("#called");
  const isNew = (/** @type {number | string} */ id, /** @type {string} */ link) =>
    !answered().includes(String(id)) && link !== location.pathname;
  const { table, invitations } = inbox;
  // The lobby and a gathering's own page have a button that leads there.
  const seat = table && isNew(table, `/tables/${table}/`) && !document.querySelector("#to-seat, #back-to-table");
  const call = invitations.find(({ id, link }) => isNew(id, link));
  const build = () => (seat ? toSeat(table) : call ? invitation(call) : []);
  const words = rebuild(notice, seat ? table : (call ?? null), build) && notice.querySelector("p")?.textContent;
  // A table has no room for it during a deal.
  if (words && !notice.offsetParent) toast(words);
}

/** @param {string} table */
const toSeat = (table) =>
  parts(gettext("Your round has begun."), { id: table, link: `/tables/${table}/`, label: gettext("Go to your seat") });

/** @param {Call} call */
function invitation({ id, name, avatar, link, gathering }) {
  const words = gathering
    ? gettext("%(name)s invites you to %(gathering)s.")
    : gettext("%(name)s invites you to a table.");
  const picture = make("span", "portrait");
  picture.dataset.avatar = avatar;
  const said = fill(words, { name, gathering: gathering ?? "" });
  return [picture, ...parts(said, { id, link, label: gettext("Have a look") })];
}

/** @param {string} words @param {{id: number | string, link: string, label: string}} way */
function parts(words, { id, link, label }) {
  const go = Object.assign(make("a", "button primary", label), { href: link });
  const no = make("button", "button", gettext("Not now"));
  go.dataset.answers = no.dataset.answers = String(id);
  return [make("p", "grow", words), make("div", "button-row", go, no)];
}

onClick("[data-answers]", ({ dataset, tagName }) => {
  keep("answered", [...answered(), dataset.answers].slice(-ANSWERS_KEPT));
  if (tagName === "BUTTON") draw();
});
document.addEventListener("input", ({ target }) => {
  hasTyped ||= target instanceof Element && target.matches("form[method=post] :is(input, textarea)");
});

/** @param {Inbox} latest */
export function showInbox(latest) {
  inbox = latest;
  // Nobody is taken from a form that they are filling in.
  if (inbox.table && !hasTyped) callToSeat(inbox.table);
  draw();
}
