/** Chat at a table: a sheet behind a button, a tray of reactions, and both shown at the speaker's seat. */

import { labelOf } from "../board/labels.js";
import { find, onClick, say, toast } from "../site/dom.js";
import { isOpen } from "../site/sheets.js";
import { Chat } from "../tables/chat.js";
import { isOver } from "./progress.js";

/** @param {Model} model @param {(seat: number, words: string, picture?: string) => void} bubble */
export function createChat(model, bubble) {
  const [sheet, opener, tray] = [find("#chat"), find("#open-chat"), find("#reactions")];
  const pictures = new Map([...tray.querySelectorAll("button")].map(({ value, dataset }) => [value, dataset.reaction]));
  const chat = new Chat(sheet, (line, words, mine) => {
    const picture = pictures.get(line.text);
    if (!mine && !picture && !isOpen(sheet)) opener.classList.add("unread");
    const seat = line.seat ?? model.state.seats.findIndex((each) => each?.name === line.name);
    // The session's result has taken the seats' place.
    if (isOver(model.state) && !isOpen(sheet)) {
      return toast(`${seat < 0 ? line.name : labelOf(model.state, seat)}: ${words}`);
    }
    say(`${line.name}: ${words}`);
    if (seat >= 0) bubble(seat, words, picture);
  });
  opener.addEventListener("click", () => {
    opener.classList.remove("unread");
    // Once the sheet is open: a hidden list cannot scroll.
    requestAnimationFrame(() => chat.showNewest());
  });
  onClick("#react", () => showReactions(Boolean(tray.hidden)));
  onClick("#reactions button", (button) => {
    chat.speak(button.getAttribute("value") ?? "");
    showReactions(false);
  });
  return chat;
}

/** @param {boolean} shown */
export function showReactions(shown) {
  const [tray, opener] = [find("#reactions"), find("#react")];
  if (!shown && tray.contains(document.activeElement)) opener.focus();
  tray.hidden = !shown;
  opener.setAttribute("aria-expanded", String(shown));
}

/** @param {Chat} chat @param {State} state */
export function drawChatControls(chat, { preset }) {
  for (const control of [find("#open-chat"), find("#react")]) control.hidden = preset || !chat.channel.ownName();
}
