/** The middle of the table: the combo to beat, and the trick's plays before it. */
import { find, rebuild, write } from "../site/dom.js";
import { fill } from "../site/words.js";
import { cardRow } from "./cards.js";
import { comboName } from "./combos.js";
import { hand } from "./hand.js";
import { labelOf } from "./labels.js";
import { flyFrom, shake } from "./motion.js";
import { seatElement } from "./seats.js";

const FLASH_MS = 1200;
const EARLIER_CARDS = 14; // as many as fit on a phone

const [top, earlier, caption, flashed] = ["#top", "#earlier", "#top-caption", "#flash"].map((id) => find(id));
let flashTimer = 0;

/** @param {Model} model */
export function drawPile({ state, rules }) {
  const play = state.top;
  if (rebuild(top, play, () => (play ? [cardRow(play.cards, rules)] : [])) && play) {
    flyFrom(top.children[0], play.seat === state.you?.seat ? hand : seatElement(state, play.seat));
  }
  const before = state.trick.slice(0, -1).map((move) => move.cards);
  while (before.flat().length + before.length > EARLIER_CARDS && before.length > 1) before.shift();
  rebuild(earlier, before, () => before.map((cards) => cardRow(cards, rules)));

  const name = labelOf(state, play?.seat ?? state.turn?.seat ?? -1);
  if (play) write(caption, `${name} · ${comboName(play.cards, rules)}`);
  else if (state.turn) write(caption, fill(gettext("%(name)s leads"), { name }));
  else write(caption, state.status === "playing" && !state.deal ? gettext("Shuffling…") : "");
}

/** A moment for a bomb or a chop. @param {string} words */
export function flash(words) {
  write(flashed, words);
  shake(find("#pile"));
  clearTimeout(flashTimer);
  flashTimer = setTimeout(() => write(flashed, ""), FLASH_MS);
}
