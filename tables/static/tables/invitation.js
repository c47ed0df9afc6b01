/** The sheet that shares a link. */
import { find, onClick, toast } from "../site/dom.js";
import { closeSheet, openSheet } from "../site/sheets.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

/** @param {string | undefined} shared the site's address for other devices, if the server knows one */
const originFor = (shared) => (LOOPBACK.test(location.hostname) ? shared : location.origin);

/** @param {string} path @param {string | undefined} shared */
export const addressOf = (path, shared) => (originFor(shared) || location.origin) + path;

/** @param {string} path */
export function bindInvitation(path) {
  const link = find("#invite-link", HTMLInputElement);
  find("#only-here").hidden = Boolean(originFor(link.dataset.origin));
  const url = addressOf(path, link.dataset.origin);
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

/** @param {HTMLInputElement | HTMLTextAreaElement} box @param {string} done */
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
