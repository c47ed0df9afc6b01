/** What every page does. */
import { keepBalanceCurrent } from "./balance.js";
import { find, onClick } from "./dom.js";
import { bindSwitches } from "./preferences.js";

bindSwitches();
keepBalanceCurrent();

onClick("[data-opens]", (button) => {
  button.closest("dialog")?.close();
  find(`#${button.dataset.opens}`, HTMLDialogElement).showModal();
});

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("click", ({ target, clientX, clientY }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom)) dialog.close();
  });
}

for (const time of document.querySelectorAll("time")) {
  const language = document.documentElement.lang;
  time.textContent = new Date(time.dateTime).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}
