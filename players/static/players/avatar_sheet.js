/** The sheet in which a player picks an avatar, and a guest a nickname. */
import { post, Refusal } from "../site/api.js";
import { find, write } from "../site/dom.js";
import { closeSheet } from "../site/sheets.js";
import { attempt, beSomeone } from "../tables/actions.js";

const form = find("#avatar-sheet-form", HTMLFormElement);

async function save() {
  const { name, avatar } = Object.fromEntries(/** @type {any} */ (new FormData(form)));
  await beSomeone();
  try {
    if (name?.trim()) await post("me/name/", { name });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "bad_request")) throw error;
    write(find("#avatar-sheet-error"), error.message);
    return find("#avatar-sheet-name").focus();
  }
  write(find("#avatar-sheet-error"), "");
  if (avatar) await post("me/avatar/", { avatar });
  // A table hears of it by its socket.
  if (document.querySelector("#table")) closeSheet(find("#avatar-sheet"));
  else location.reload();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(form, save);
});
