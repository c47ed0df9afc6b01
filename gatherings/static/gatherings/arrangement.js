/** The fields that making a gathering and changing its terms share. */
import { find, readJson } from "../site/dom.js";
import { bindTerms, choose } from "../tables/terms_form.js";

/** @type {Record<string, import("../tables/terms_form.js").Game>} */
const games = readJson("#games");

/** @param {Gathering} state */
export const gameOf = ({ rules, terms }) =>
  Object.keys(games).find((name) => games[name].rules === rules && games[name].scoring === terms.scoring) ?? "";

/** @param {HTMLFormElement} form */
export function bindArrangement(form) {
  const terms = bindTerms(form, games);
  const name = find("[name=name]", HTMLInputElement, form);
  const [seating, rounds] = ["seating", "rounds"].map((each) => find(`[name=${each}]`, HTMLSelectElement, form));
  const programs = find("#new-programs", HTMLInputElement);
  const start = find("#new-start", HTMLInputElement);
  let startShown = "";
  form.addEventListener("change", () => terms.draw());

  function read() {
    // Its other choices are levels of bot.
    const bots = ["split", "rotate"].includes(seating.value) ? null : seating.value;
    const seats = { programs: programs.checked, bots, seating: bots ? "split" : seating.value };
    const timing = start.value === startShown ? {} : { starts_at: start.value ? new Date(start.value) : null };
    return { ...terms.read(), ...seats, ...timing, name: name.value, rounds: Number(rounds.value) || null };
  }

  /** @param {Gathering} state */
  function show(state) {
    terms.show(gameOf(state), state.terms);
    [name.value, seating.value] = [state.name, state.bots ?? state.seating];
    const at = new Date(state.starts_at ?? 0);
    const local = new Date(at.getTime() - 60_000 * at.getTimezoneOffset()).toISOString().slice(0, 16);
    startShown = start.value = state.starts_at ? local : "";
    find("#start-field").hidden = state.round > 0;
    programs.checked = state.programs;
    choose(rounds, state.rounds ?? "");
    for (const option of rounds.options) option.disabled = option.value !== "" && Number(option.value) <= state.round;
  }

  return { read, show, offer: terms.show, rounds };
}
