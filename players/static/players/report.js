/** The sheet in which a player is reported for their name or for cheating. */
import { post } from "../site/api.js";
import { find, onClick, toast, write } from "../site/dom.js";
import { closeSheet } from "../site/sheets.js";
import { fill } from "../site/words.js";
import { attempt, beSomeone } from "../tables/actions.js";

const form = find("#report-form", HTMLFormElement);
let name = "";

onClick('[data-opens="report"]', ({ dataset }) => {
  if (dataset.name !== name) form.reset();
  name = dataset.name ?? "";
  write(find("#report-title"), fill(gettext("Report %(name)s"), { name }));
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const [kind, note] = [find("#report-kind", HTMLSelectElement).value, find("#report-note", HTMLInputElement).value];
  attempt(form, async () => {
    await beSomeone();
    await post(`players/${encodeURIComponent(name)}/report/`, { kind, note, table: form.dataset.table || null });
    form.reset();
    closeSheet(find("#report"));
    toast(gettext("Staff will see your report."));
  });
});
