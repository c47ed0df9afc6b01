/** The sheet that shares a link. */
import { find, onClick, toast } from "../site/dom.js";
import { closeSheet, openSheet } from "../site/sheets.js";

/** @param {string} url */
export function bindInvitation(url) {
  const link = find("#invite-link", HTMLInputElement);
  link.value = url;
  find("#share-link").hidden = !navigator.share;
  onClick("[data-invite]", (button) => {
    closeSheet(button.closest("dialog"));
    openSheet(find("#invitation"));
  });
  // It rejects when the player changes their mind, which needs no answer.
  onClick("#share-link", () => navigator.share({ title: "Tiến Lên", url }).catch(() => {}));
  onClick("#copy-link", async () => {
    link.select();
    try {
      await navigator.clipboard.writeText(url);
    } catch {
      // A page on plain HTTP, as on a home network, has no clipboard object.
      if (!document.execCommand("copy")) return;
    }
    toast(gettext("Link copied."));
  });
}
