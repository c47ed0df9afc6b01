/** The list of gatherings, and the form that makes one. */
import { find } from "../site/dom.js";
import { openSheet } from "../site/sheets.js";
import { attempt, enter } from "../tables/actions.js";
import { bindArrangement } from "./arrangement.js";

const TOURNAMENT_ROUNDS = "5";

const form = find("#gathering-form", HTMLFormElement);
const arrangement = bindArrangement(form);
const start = find("#new-start", HTMLInputElement);
const optional = (/** @type {string} */ selector) => /** @type {HTMLInputElement?} */ (form.querySelector(selector));
arrangement.offer(form.dataset.game ?? "");

// The lobby links to the form.
if (location.hash === "#new") {
  history.replaceState(null, "", location.pathname);
  openSheet(find("#new-gathering"));
}
// Only one with a number of rounds is listed as a tournament.
start.addEventListener("change", () => {
  if (start.value) arrangement.rounds.value ||= TOURNAMENT_ROUNDS;
});
// A half-typed time in a closed part would stop the form without a word.
start.addEventListener("invalid", () => find("#tournament").setAttribute("open", ""));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const body = { ...arrangement.read(), public: optional("[name=public]")?.checked };
  attempt(form, () => enter("gatherings/", body, { nickname: optional("#nickname")?.value, at: "gatherings" }));
});
