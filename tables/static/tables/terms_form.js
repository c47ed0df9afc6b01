/** The fields in which a game and its terms are chosen. They show only what that game may have. */
import { find, make, rebuild } from "../site/dom.js";
import { fill } from "../site/words.js";

const NO_CLOCK = "none";

/**
 * @typedef {object} Game
 * @property {string} rules
 * @property {string} scoring
 * @property {boolean} byPoints
 * @property {Record<string, boolean>} house the rules that it may change, as they usually are
 * @property {number} length
 * @property {number[]} lengths
 * @property {Record<string, number>} buyIns in stakes, by size
 */

/** A program may have chosen a number that the list lacks. @param {HTMLSelectElement} list @param {number | string} value */
export function choose(list, value) {
  const text = String(value);
  const option = [...list.options].find((each) => each.value === text || Number(each.text) === value);
  if (option) option.selected = true;
  else list.add(new Option(text, text, false, true));
}

/** @param {HTMLFormElement} form @param {Record<string, Game>} games */
export function bindTerms(form, games) {
  const [game, size, length, clock] = ["game", "size", "length", "turn_seconds"].map((name) =>
    find(`[name=${name}]`, HTMLSelectElement, form),
  );
  const houseRules = [...find("#further-terms").querySelectorAll("input")].filter(({ name }) => name);

  function draw({ isPrivate = true, free = true } = {}) {
    const { byPoints, house, lengths, length: usual } = games[game.value];
    const option = (/** @type {number} */ count) => {
      const words = byPoints
        ? ngettext("%(count)s deal", "%(count)s deals", count)
        : ngettext("First to %(count)s win", "First to %(count)s wins", count);
      return Object.assign(make("option", "", fill(words, { count })), { value: count, selected: count === usual });
    };
    rebuild(length, byPoints, () => lengths.map(option));
    length.disabled = !free;
    if (!free || !isPrivate) length.value = String(usual);
    find(`[value=${NO_CLOCK}]`, HTMLOptionElement, clock).disabled = !free;
    if (!isPrivate || (!free && clock.value === NO_CLOCK)) clock.value = "";
    for (const rule of houseRules) {
      /** @type {HTMLElement} */ (rule.parentElement).hidden = !(rule.name in house);
      // A switch that nobody has touched follows the game, whose usual rule may be the other.
      if (!isPrivate || rule.checked === rule.defaultChecked) rule.checked = house[rule.name] ?? rule.checked;
      rule.defaultChecked = house[rule.name] ?? rule.defaultChecked;
    }
  }

  /** As the API takes them. */
  function read() {
    const { rules, scoring, house: usual } = games[game.value];
    const house = Object.fromEntries(
      houseRules.flatMap(({ name, checked }) => (name in usual ? [[name, checked]] : [])),
    );
    const pace = {
      length: Number(length.value),
      turn_seconds: Number(clock.value) || null,
      timed: clock.value !== NO_CLOCK,
    };
    return { rules, scoring, size: Number(size.value), ...pace, house };
  }

  /** @param {string} name of a game @param {Terms} [terms] */
  function show(name, terms) {
    game.value = name;
    draw();
    if (!terms) return;
    choose(size, terms.size);
    choose(length, terms.length);
    choose(clock, terms.timed ? terms.turn_seconds : NO_CLOCK);
    for (const rule of houseRules) rule.checked = terms.house[rule.name];
  }

  return { game, size, draw, read, show };
}
