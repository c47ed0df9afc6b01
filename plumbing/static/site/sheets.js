/** The dialogs that slide over a page. Safari has had them since 15.4; before that this does the browser's part. */
import { find, onClick } from "./dom.js";

/** @type {Map<HTMLElement, Element | null>} where the focus was, for each sheet that was opened by hand */
const byHand = new Map();

/** @param {Element} sheet */
export const isOpen = (sheet) => sheet.hasAttribute("open");

/** @param {HTMLElement} sheet */
export function openSheet(sheet) {
  if ("showModal" in sheet && typeof sheet.showModal === "function") return sheet.showModal();
  byHand.set(sheet, document.activeElement);
  for (const [name, value] of Object.entries({ open: "", role: "dialog", "aria-modal": "true" })) {
    sheet.setAttribute(name, value);
  }
  sheet.classList.add("by-hand");
  find("button", HTMLElement, sheet).focus();
}

/** @param {HTMLElement | null} sheet */
export function closeSheet(sheet) {
  if (!sheet || !isOpen(sheet)) return;
  if (!byHand.has(sheet)) return /** @type {HTMLElement & {close: () => void}} */ (sheet).close();
  const focused = byHand.get(sheet);
  byHand.delete(sheet);
  sheet.removeAttribute("open");
  if (focused instanceof HTMLElement) focused.focus();
}

export function bindSheets() {
  addEventListener("click", closeOnATapOutside, { capture: true });
  onClick("[data-opens]", (button) => {
    closeSheet(button.closest("dialog"));
    openSheet(find(`#${button.dataset.opens}`));
  });
  onClick("[data-closes]", (button) => closeSheet(button.closest("dialog")));
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape") for (const sheet of byHand.keys()) closeSheet(sheet);
  });
  addEventListener("focusin", ({ target }) => {
    const [sheet] = byHand.keys();
    if (sheet && target instanceof Node && !sheet.contains(target)) find("button", HTMLElement, sheet).focus();
  });
}

/** @param {MouseEvent} event */
function closeOnATapOutside(event) {
  const sheet = document.querySelector("dialog[open]");
  if (!(sheet instanceof HTMLElement) || event.target !== sheet) return;
  const { left, right, top, bottom } = sheet.getBoundingClientRect();
  if (event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom) closeSheet(sheet);
}
