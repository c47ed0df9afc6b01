/** Invitations, on whatever page a registered player has open. */
import { find, make, onClick } from "../site/dom.js";
import { keep, recall } from "../site/storage.js";
import { fill } from "../site/words.js";

/** @typedef {{id: number, name: string, avatar: string, link: string, gathering: string | null}} Call */

const SHOWN_MS = 120_000;
const ANSWERS_KEPT = 20;

const notice = find("#called");
const answered = () => recall("answered", /** @type {number[]} */ ([]));
/** @type {Call[]} the newest first */
let calls = [];
let lapse = 0;

function draw() {
  const call = calls.find(({ id, link }) => !answered().includes(id) && link !== location.pathname);
  notice.replaceChildren(...(call ? parts(call) : []));
}

/** @param {Call} call */
function parts({ id, name, avatar, link, gathering }) {
  const words = gathering
    ? gettext("%(name)s invites you to %(gathering)s.")
    : gettext("%(name)s invites you to a table.");
  const [picture, go, no] = [
    make("span", "portrait"),
    Object.assign(make("a", "button primary", gettext("Have a look")), { href: link }),
    make("button", "button", gettext("Not now")),
  ];
  picture.dataset.avatar = avatar;
  go.dataset.answers = no.dataset.answers = String(id);
  return [
    picture,
    make("p", "grow", fill(words, { name, gathering: gathering ?? "" })),
    make("div", "button-row", go, no),
  ];
}

onClick("[data-answers]", ({ dataset, tagName }) => {
  keep("answered", [...answered(), Number(dataset.answers)].slice(-ANSWERS_KEPT));
  if (tagName === "BUTTON") draw();
});

/** @param {Call[]} invitations */
export function showInvitations(invitations) {
  calls = invitations;
  draw();
  clearTimeout(lapse);
  if (calls.length) lapse = setTimeout(showInvitations, SHOWN_MS, []);
}
