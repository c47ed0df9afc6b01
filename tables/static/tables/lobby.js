import { find, onClick } from "../site/dom.js";
import { keep, recall } from "../site/storage.js";
import { attempt, sitDown } from "./actions.js";

const REFRESH_MS = 2500;

const filters = find("#filters");
const refresh = () => document.hidden || filters.dispatchEvent(new Event("refresh"));
setInterval(refresh, REFRESH_MS);
addEventListener("pageshow", (event) => event.persisted && refresh());

const chosenRules = () => find("#quick-rules :checked", HTMLInputElement).value;
const newTableRules = find("#new-rules", HTMLSelectElement);
for (const radio of find("#quick-rules").querySelectorAll("input")) {
  radio.checked ||= radio.value === recall("rules", "");
  radio.addEventListener("change", () => {
    keep("rules", radio.value);
    showRules();
  });
}
showRules();

function showRules() {
  newTableRules.value = chosenRules();
  for (const radio of find("#quick-rules").querySelectorAll("input")) {
    radio.parentElement?.classList.toggle("chosen", radio.checked);
  }
  for (const gist of document.querySelectorAll(".gist")) {
    gist.toggleAttribute("hidden", gist.getAttribute("data-rules") !== chosenRules());
  }
}

onClick("[data-quick-play]", (button) => {
  const ownTable = document.querySelector("#back-to-table");
  if (button.id === "play" && ownTable instanceof HTMLElement) ownTable.click();
  else attempt(button, () => sitDown("quick-play/", { stake: Number(button.dataset.quickPlay), rules: chosenRules() }));
});

onClick("[data-join]", (button) => attempt(button, () => sitDown(`tables/${button.dataset.join}/join/`)));

const newTable = find("#new-table-form", HTMLFormElement);
newTable.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = new FormData(newTable);
  const body = { stake: Number(form.get("stake")), rules: form.get("rules"), private: form.has("private") };
  attempt(newTable, () => sitDown("tables/", body));
});
