/** The form for a new table, which shows only the terms that the table may have. */
import { find, write } from "../site/dom.js";
import { chips, fill } from "../site/words.js";
import { attempt, sitDown } from "../tables/actions.js";
import { bindTerms } from "../tables/terms_form.js";

/**
 * @param {Record<string, import("../tables/terms_form.js").Game>} games
 * @param {(game: string) => void} chosen is told of the game that a table is made for
 */
export function bindNewTable(games, chosen) {
  const form = find("#new-table-form", HTMLFormElement);
  const terms = bindTerms(form, games);
  const stake = find("[name=stake]", HTMLSelectElement, form);
  const isPrivate = find("[name=private]", HTMLInputElement, form);

  function draw() {
    for (const option of [...stake.options].filter(({ value }) => Number(value))) {
      const buyIn = Number(option.value) * games[terms.game.value].buyIns[terms.size.value];
      const amount = chips(buyIn);
      option.disabled = buyIn > Number(document.querySelector("#balance")?.textContent?.replace(/\D/g, "") ?? 0);
      write(option, `${chips(Number(option.value))} · ${fill(gettext("Buy-in %(amount)s"), { amount })}`);
    }
    if (stake.selectedOptions[0].disabled) stake.value = "0";
    terms.draw({ isPrivate: isPrivate.checked, free: stake.value === "0" });
  }

  // Only a private table may have further terms, so to choose one is to ask for that.
  find("#further-terms").addEventListener("change", () => {
    isPrivate.checked = true;
  });
  form.addEventListener("change", draw);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const table = { stake: Number(stake.value), private: isPrivate.checked, hosted: isPrivate.checked };
    chosen(terms.game.value);
    attempt(form, () => sitDown("tables/", { ...table, ...terms.read() }));
  });

  /** @param {string} name */
  function offer(name) {
    terms.show(name);
    draw();
  }

  return { offer };
}
