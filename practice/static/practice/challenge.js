/** A challenge's page. The server draws it, so it is loaded again when there is more to show. */

import { get, post } from "../site/api.js";
import { find, onClick, readJson } from "../site/dom.js";
import { attempt, beSomeone, go, sitDown } from "../tables/actions.js";
import { addressOf, copy } from "../tables/invitation.js";

const LOOK_MS = 1500;

/** @type {{id: string, game: {rules: string, scoring: string}, isPending: boolean, hasPoints: boolean, staleInMs: number | null}} */
const { id, game, isPending, hasPoints, staleInMs } = readJson("#setup");
// By the date, as a timer stops while a phone sleeps.
const staleAt = Date.now() + (staleInMs ?? Infinity);

async function look() {
  if (document.hidden || (!isPending && Date.now() < staleAt)) return;
  const now = await get(`challenges/${id}/`).catch(() => null);
  if (now && (!isPending || now.par !== null || (!hasPoints && now.you?.points !== null))) location.reload();
  else setTimeout(look, LOOK_MS);
}

async function share() {
  const box = find("#share-text", HTMLTextAreaElement);
  box.value = `${box.defaultValue}\n${addressOf(`/challenges/${id}/`, box.dataset.origin)}`;
  // It rejects when the player changes their mind, which needs no answer.
  if (navigator.share) return navigator.share({ text: box.value }).catch(() => {});
  box.hidden = false;
  return copy(box, gettext("Copied. Paste it into a chat."));
}

async function begin() {
  try {
    await sitDown(`challenges/${id}/play/`);
  } catch (error) {
    // They have played it since, on another device.
    if (/** @type {{code?: string}} */ (error).code !== "not_eligible") throw error;
    await go(`/challenges/${id}/`);
  }
}

onClick("#begin", (button) => attempt(button, begin));
onClick("#share", share);
onClick("#make", (button) =>
  attempt(button, async () => {
    await beSomeone();
    await sitDown(`challenges/${(await post("challenges/", game)).id}/play/`);
  }),
);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", look);
if (isPending || staleInMs !== null) setTimeout(look, isPending ? LOOK_MS : (staleInMs ?? 0) + LOOK_MS);
