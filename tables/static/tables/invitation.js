/** The sheet that shares a link. */
import { find, onClick, toast } from "../site/dom.js";
import { closeSheet, openSheet } from "../site/sheets.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** @param {string} path */
export function bindInvitation(path) {
  const link = find("#invite-link", HTMLInputElement);
  const origin = LOOPBACK.test(location.hostname) ? link.dataset.origin : location.origin;
  find("#only-here").hidden = Boolean(origin);
  const url = (origin || location.origin) + path;
  link.value = url;
  find("#share-link").hidden = !navigator.share;
  onClick("[data-invite]", (button) => {
    closeSheet(button.closest("dialog"));
    openSheet(find("#invitation"));
  });
  // It rejects when the player changes their mind, which needs no answer.
  onClick("#share-link", () => navigator.share({ title: document.title, url }).catch(() => {}));
  onClick("#copy-link", () => copy(link, gettext("Link copied.")));
}

/** @param {HTMLInputElement} box @param {string} done */
export async function copy(box, done) {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
  } catch {
    // A page on plain HTTP, as on a home network, has no clipboard object.
    if (!document.execCommand("copy")) return;
  }
  toast(done);
}
