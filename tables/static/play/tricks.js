/** The sheet with the deal's tricks so far, newest first. It keeps up while it is open. */
import { cardRow } from "../board/cards.js";
import { labelOf } from "../board/labels.js";
import { get } from "../site/api.js";
import { find, make, onClick } from "../site/dom.js";
import { isOpen, openSheet } from "../site/sheets.js";
import { fill } from "../site/words.js";
import { attempt } from "../tables/actions.js";

/** @param {Model} model */
export function createTricks(model) {
  const [sheet, list] = [find("#tricks"), find("#trick-list")];

  /** @param {Move[]} moves @param {number} number */
  function trick(moves, number) {
    const plays = moves
      .filter(({ cards }) => cards.length)
      .map(({ seat, cards }) =>
        make("li", "", cardRow(cards, model.rules), make("span", "muted small", labelOf(model.state, seat))),
      );
    const title = fill(gettext("Trick %(number)s"), { number: number + 1 });
    return make("section", "", make("h3", "small", title), make("ol", "plays", ...plays));
  }

  async function load() {
    const { id, version } = model.state;
    /** @type {{tricks: Move[][]}} */
    const { tricks } = await get(`tables/${id}/tricks/`);
    list.replaceChildren(...tricks.map(trick).reverse());
    find("#no-tricks").hidden = tricks.length > 0;
    if (version !== model.state.version && isOpen(sheet)) await load();
  }

  function open() {
    if (model.scripted || !model.state.turn) return;
    list.replaceChildren();
    find("#no-tricks").hidden = true;
    openSheet(sheet);
    attempt(list, load);
  }

  onClick("#pile .top, #pile .cards, #open-tricks", open);
  return { open, keepUp: () => isOpen(sheet) && attempt(list, load) };
}
