/** The form for a new table, which shows only the terms that the table may have. */
import { find, make, rebuild, write } from "../site/dom.js";
import { chips, fill } from "../site/words.js";
import { attempt, sitDown } from "./actions.js";

/**
 * @typedef {object} Game
 * @property {string} rules
 * @property {string} scoring
 * @property {boolean} byPoints
 * @property {string[]} house the rules that it may do without
 * @property {number} length
 * @property {number[]} lengths
 * @property {Record<string, number>} buyIns in stakes, by size
 */

/** @param {Record<string, Game>} games @param {(game: string) => void} chosen is told of the game that a table is made for */
export function bindNewTable(games, chosen) {
  const form = find("#new-table-form", HTMLFormElement);
  const [game, stake, size, length, clock] = ["game", "stake", "size", "length", "turn_seconds"].map((name) =>
    find(`[name=${name}]`, HTMLSelectElement, form),
  );
  const isPrivate = find("[name=private]", HTMLInputElement, form);
  const further = find("#further-terms");
  const houseRules = [...further.querySelectorAll("input")];

  function draw() {
    const { byPoints, house, lengths, buyIns, length: usual } = games[game.value];
    for (const option of [...stake.options].filter(({ value }) => Number(value))) {
      const buyIn = Number(option.value) * buyIns[size.value];
      const amount = chips(buyIn);
      option.disabled = buyIn > Number(document.querySelector("#balance")?.textContent?.replace(/\D/g, "") ?? 0);
      write(option, `${chips(Number(option.value))} · ${fill(gettext("Buy-in %(amount)s"), { amount })}`);
    }
    const option = (/** @type {number} */ count) => {
      const words = byPoints
        ? ngettext("%(count)s deal", "%(count)s deals", count)
        : ngettext("First to %(count)s win", "First to %(count)s wins", count);
      return Object.assign(make("option", "", fill(words, { count })), { value: count, selected: count === usual });
    };
    rebuild(length, byPoints, () => lengths.map(option));
    if (stake.selectedOptions[0].disabled) stake.value = "0";
    length.disabled = stake.value !== "0";
    if (length.disabled || !isPrivate.checked) length.value = String(usual);
    if (!isPrivate.checked) clock.value = "";
    for (const rule of houseRules) {
      /** @type {HTMLElement} */ (rule.parentElement).hidden = !house.includes(rule.name);
      rule.checked ||= !isPrivate.checked || !house.includes(rule.name);
    }
  }

  // Only a private table may have further terms, so to choose one is to ask for that.
  further.addEventListener("change", () => {
    isPrivate.checked = true;
  });
  form.addEventListener("change", draw);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { rules, scoring } = games[game.value];
    const table = {
      rules,
      scoring,
      stake: Number(stake.value),
      size: Number(size.value),
      private: isPrivate.checked,
      hosted: isPrivate.checked,
    };
    const house = Object.fromEntries(houseRules.map(({ name, checked }) => [name, checked]));
    const terms = { length: Number(length.value), turn_seconds: Number(clock.value) || null, house };
    chosen(game.value);
    attempt(form, () => sitDown("tables/", { ...table, ...terms }));
  });
  draw();

  /** @param {string} name */
  function offer(name) {
    game.value = name;
    draw();
  }

  return { offer };
}
