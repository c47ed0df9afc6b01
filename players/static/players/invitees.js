/** In the sheet that shares a link: those whom the player follows, each a tap from being asked. */
import { get, post } from "../site/api.js";
import { find, make, onClick, write } from "../site/dom.js";
import { attempt } from "../tables/actions.js";

/** @typedef {{name: string, avatar: string, online: boolean, program: boolean}} Followed */

const AGAIN_MS = 5000;

const list = find("#invitees");

/** @param {Followed} person */
function row({ name, avatar, online }) {
  const [picture, button] = [make("span", "portrait"), make("button", "button", gettext("Invite"))];
  picture.dataset.avatar = avatar;
  button.dataset.invitee = name;
  const presence = make("span", `small ${online ? "good" : "muted"}`, online ? gettext("Online") : gettext("Not here"));
  return make("li", "", picture, make("p", "grow", name, make("br", ""), presence), button);
}

onClick("[data-invite]", () =>
  attempt(list, async () => {
    /** @type {{items: Followed[]}} */
    const { items } = await get("me/following/");
    list.replaceChildren(...items.filter(({ program }) => !program).map(row));
  }),
);
onClick("[data-invitee]", (button) =>
  attempt(button, async () => {
    const { place = "", id } = list.dataset;
    await post(`players/${encodeURIComponent(button.dataset.invitee ?? "")}/invite/`, { [place]: id });
    write(button, gettext("Invited"));
    await new Promise((resolve) => setTimeout(resolve, AGAIN_MS));
    write(button, gettext("Invite again"));
  }),
);
