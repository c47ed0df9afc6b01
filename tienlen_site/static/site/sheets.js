/** The dialogs that slide over a page. */
import { find, onClick } from "./dom.js";

export function bindSheets() {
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
  ignoreTapsThatFallThrough();
}

/** When the first of two taps opens, closes or removes something, the second lands on what it was not meant for. */
function ignoreTapsThatFallThrough() {
  /** @type {{sheet: Element | null, target: EventTarget | null}} */
  let first = { sheet: null, target: null };
  const look = (/** @type {MouseEvent} */ event) => {
    const sheet = document.querySelector("dialog[open]");
    if (event.detail < 2) first = { sheet, target: event.target };
    else if (sheet !== first.sheet || (first.target instanceof Node && !first.target.isConnected)) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("click", look, { capture: true });
}
