/** Chat at a table: a sheet behind a button, and a bubble at the speaker's seat. */

import { labelOf } from "../board/labels.js";
import { find, toast, write } from "../site/dom.js";
import { isOpen } from "../site/sheets.js";
import { fill } from "../site/words.js";
import { Chat } from "../tables/chat.js";
import { say } from "./announce.js";
import { isMyTurn } from "./selection.js";

/** @param {Model} model @param {(seat: number, words: string) => void} bubble */
export function createChat(model, bubble) {
  const [sheet, opener] = [find("#chat"), find("#open-chat")];
  const chat = new Chat(sheet, (line, words, mine) => {
    if (!mine && !isOpen(sheet)) opener.classList.add("unread");
    const seat = line.seat ?? model.state.seats.findIndex((each) => each?.name === line.name);
    // The result's panel covers the seats.
    if (!find("#result").hidden && !isOpen(sheet)) {
      return toast(`${seat < 0 ? line.name : labelOf(model.state, seat)}: ${words}`);
    }
    say(`${line.name}: ${words}`);
    if (seat >= 0) bubble(seat, words);
  });
  opener.addEventListener("click", () => {
    opener.classList.remove("unread");
    // Once the sheet is open: a hidden list cannot scroll.
    requestAnimationFrame(() => chat.showNewest());
  });
  return chat;
}

/** The sheet covers the hand and the clock, so it tells of a turn. @param {Chat} chat @param {State} state @param {number | null} seconds */
export function drawChatControls(chat, state, seconds) {
  find("#open-chat").hidden = !chat.channel.ownName();
  const notice = find("#chat-turn");
  notice.hidden = !isMyTurn(state);
  write(notice, fill(gettext("Your turn: %(seconds)s s. Back to the cards"), { seconds: seconds ?? 0 }));
}
