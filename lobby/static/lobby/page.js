import { find, onClick, readJson, write } from "../site/dom.js";
import { keep, recall, tellTheServer } from "../site/storage.js";
import { attempt, sitDown } from "../tables/actions.js";
import { keepCurrent } from "./feed.js";
import { bindNewTable } from "./new_table.js";

/** @type {Record<string, import("../tables/terms_form.js").Game>} */
const games = readJson("#games");
let refresh = () => {};
// By then every script that listens for its messages has run.
document.addEventListener("DOMContentLoaded", () => {
  refresh = keepCurrent(find("#filters", HTMLFormElement));
});

/** @param {"rules" | "scoring" | "level"} choice */
const chosen = (choice) => find(`#quick-${choice} :checked`, HTMLInputElement);
const inRegion = () => Object.keys(games).filter((name) => games[name].rules === chosen("rules").value);
const chosenGame = () => inRegion().find((name) => games[name].scoring === chosen("scoring").value) ?? inRegion()[0];
const newTable = bindNewTable(games, remember);

/** @param {string} game */
function remember(game) {
  tellTheServer("game", game);
  find(`#quick-rules [value=${games[game].rules}]`, HTMLInputElement).checked = true;
  // The scoring stays as it was across a region that has only one.
  if (inRegion().length > 1) find(`#quick-scoring [value=${games[game].scoring}]`, HTMLInputElement).checked = true;
  showGame();
}

function showGame() {
  const game = chosenGame();
  for (const radio of find("#choices").querySelectorAll("input")) {
    radio.parentElement?.classList.toggle("chosen", radio.checked);
  }
  find("#quick-scoring").hidden = inRegion().length < 2;
  write(find("#game-chosen"), find(`.gist[data-game=${game}]`).dataset.label ?? "");
  write(find("#level-chosen"), chosen("level").parentElement?.textContent ?? "");
  for (const terms of document.querySelectorAll("details[data-game], .gist")) {
    terms.toggleAttribute("hidden", terms.getAttribute("data-game") !== game);
  }
  // A stake cannot be taken until its buy-in is shown for this game.
  for (const stake of document.querySelectorAll("button[data-game]")) {
    stake.toggleAttribute("disabled", stake.getAttribute("data-game") !== game);
  }
  const pricedFor = find("[name=chosen]", HTMLInputElement);
  if (pricedFor.value === game) return;
  pricedFor.value = game;
  refresh();
}

for (const choice of ["#quick-rules", "#quick-scoring"]) {
  find(choice).addEventListener("change", () => remember(chosenGame()));
}
find("#quick-level").addEventListener("change", () => {
  tellTheServer("level", chosen("level").value);
  showGame();
});
// An earlier release kept the choice of rules here.
if (recall("rules", "") in games) remember(recall("rules", ""));
keep("rules", null);
// The rules page links to the game that was being read.
if (new URLSearchParams(location.search).has("chosen")) remember(chosenGame());
if (recall("taught", false)) document.querySelector("#learn")?.remove();
showGame();
addEventListener("pageshow", showGame); // Back may have put the radio buttons as they were

/** The list appears with its first table, and its filters once it is long. They then stay, so that nothing jumps. */
function showTables() {
  find("#open-tables").hidden = !find("#tables").children.length;
  if (document.querySelector("#tables [data-long]")) find("#filters").hidden = false;
}
showTables();
document.addEventListener("redrawn", showTables);

onClick('[data-opens="new-table"]', () => newTable.offer(chosenGame()));
onClick("[data-quick-play]", (button) => {
  const ownTable = document.querySelector("#back-to-table");
  const { rules, scoring } = games[chosenGame()];
  const game = {
    stake: Number(button.dataset.quickPlay),
    rules,
    scoring,
    level: chosen("level").value,
    now: button.id === "play",
  };
  if (game.now && ownTable instanceof HTMLElement) ownTable.click();
  else attempt(button, () => sitDown("quick-play/", game));
});

onClick("[data-join]", (button) => attempt(button, () => sitDown(`tables/${button.dataset.join}/join/`)));
