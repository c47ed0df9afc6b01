/** The sheet on which a host seats people by hand. */
import { make, rebuild } from "../site/dom.js";
import { fill } from "../site/words.js";
import { portrait, ready, shortName } from "./names.js";

const SITS_OUT = 0;

/** @param {HTMLElement} list */
export function createSeating(list) {
  /** @type {Map<number, number>} the table of each whom the host has moved */
  const chosen = new Map();
  list.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement)) return;
    for (const each of list.querySelectorAll("select")) chosen.set(Number(each.name), Number(each.value));
  });

  /** @param {Gathering} state */
  function draw(state) {
    const people = ready(state);
    const fewest = Math.ceil(people.length / state.terms.size);
    const most = Math.max(fewest, state.bots ? people.length : Math.floor(people.length / 2));
    const labels = [gettext("Sits out")];
    for (let number = 1; number <= most; number++) labels.push(fill(gettext("Table %(number)s"), { number }));

    /** @param {Member} member @param {number} place */
    function row(member, place) {
      const select = make("select", "", ...labels.map((label, number) => new Option(label, String(number))));
      select.name = String(member.id);
      select.selectedIndex = Math.min(most, chosen.get(member.id) ?? 1 + Math.floor((place * fewest) / people.length));
      return make(
        "li",
        "",
        make("label", "who", portrait(member), make("span", "grow", shortName(state, member.name)), select),
      );
    }
    rebuild(list, [people.map(({ id, name }) => [id, name]), most], () => people.map(row));
  }

  /** As the API takes them. */
  function read() {
    const seats = [...list.querySelectorAll("select")].map(({ name, value }) => [Number(name), Number(value)]);
    const numbers = [...new Set(seats.map(([, table]) => table))].filter((table) => table !== SITS_OUT);
    return numbers
      .sort((a, b) => a - b)
      .map((number) => seats.flatMap(([id, table]) => (table === number ? [id] : [])));
  }

  return { draw, read };
}
