/** Taking a member to their table when a round begins. */

import { keep, recall } from "../site/storage.js";
import { sound } from "../tables/sounds.js";

const SOUND_MS = 550; // leaving the page would cut it off
const LAST_SEAT = "lastSeat";

let going = "";

/**
 * Someone who has been to their seat and come away from it means to be here, so they are called only once.
 * @param {string} table
 * @param {boolean} [justBegun] this page saw the round begin, whatever another tab has done about it
 */
export function callToSeat(table, justBegun = false) {
  const link = `/tables/${table}/`;
  const due = justBegun || recall(LAST_SEAT, "") !== table;
  // A tab that nobody sees must not take the call from the one in front.
  if (!document.hidden) keep(LAST_SEAT, table);
  if (!due || link === location.pathname || going === table) return;
  going = table;
  sound("round");
  setTimeout(() => location.assign(link), SOUND_MS);
}
