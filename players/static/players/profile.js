/** A profile's buttons: following and blocking, and on one's own, presence and programs. */
import { post, Refusal } from "../site/api.js";
import { find, onClick, toast, write } from "../site/dom.js";
import { closeSheet, openSheet } from "../site/sheets.js";
import { attempt } from "../tables/actions.js";
import { copy } from "../tables/invitation.js";

/** @param {HTMLElement} element */
const nameOn = (element) => encodeURIComponent(element.dataset.name ?? "");

/** @param {HTMLElement} button */
function reload(button) {
  button.toggleAttribute("disabled", true);
  location.reload();
}

onClick("[data-relation]", (button) =>
  attempt(button, async () => {
    await post(`players/${nameOn(button)}/${button.dataset.relation}/`, { on: button.dataset.on === "true" });
    reload(button);
  }),
);

if (document.querySelector("#programs")) bindOwnParts();

function bindOwnParts() {
  const [hidden, form] = [find("#hide-presence", HTMLInputElement), find("#program-form", HTMLFormElement)];
  let saved = hidden.checked;
  hidden.addEventListener("change", () =>
    attempt(hidden, async () => {
      saved = (await post("me/presence/", { hidden: hidden.checked })).hidden;
      toast(gettext("Saved."));
    }).finally(() => (hidden.checked = saved)),
  );

  /** @param {{name: string, token: string}} program */
  function showToken({ name, token }) {
    write(find("#token-title"), name);
    find("#token", HTMLInputElement).value = token;
    closeSheet(find("#program"));
    openSheet(find("#new-token"));
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, async () => {
      try {
        showToken(await post("me/programs/", { name: find("#program-name", HTMLInputElement).value }));
        form.reset();
        write(find("#program-error"), "");
      } catch (error) {
        if (!(error instanceof Refusal && error.code === "bad_request")) throw error;
        write(find("#program-error"), error.message);
      }
    });
  });
  const sheet = find("#program");
  onClick('[data-opens="program"]', ({ dataset }) => {
    sheet.dataset.name = dataset.name;
    write(find("#program-title"), dataset.name ?? "");
  });
  onClick("#replace-token", (button) =>
    attempt(button, async () => showToken(await post(`me/programs/${nameOn(sheet)}/token/`))),
  );
  onClick("#revoke", (button) =>
    attempt(button, async () => {
      await post(`me/programs/${nameOn(sheet)}/revoke/`);
      reload(button);
    }),
  );
  onClick("#copy-token", () => copy(find("#token", HTMLInputElement), gettext("Token copied.")));
  onClick("#token-kept", reload);
  find("#new-token").addEventListener("close", () => location.reload());
}
