import { attempt, post } from "../site/api.js";
import { find, make, onClick, toast, write } from "../site/dom.js";
import { prefers } from "../site/preferences.js";
import { keep, recall } from "../site/storage.js";
import { say } from "./announce.js";
import { seatElement, shortName } from "./seats.js";

const BUBBLE_MS = 4000;
const LINES_KEPT = 50;
const MUTED_KEPT = 200;

const [dialog, lines, input] = [
  find("#chat", HTMLDialogElement),
  find("#chat-lines"),
  find("#chat-text", HTMLInputElement),
];
const opener = find("#open-chat");
/** Quick phrases travel in English, and each page shows them in its own language. */
const phrases = new Map([...find("#phrases").querySelectorAll("button")].map((each) => [each.value, each.textContent]));
/** @type {Map<HTMLElement, number>} */
const bubbleTimers = new Map();

/** For this table alone, so that a mute is never forgotten and left on for good. */
const muted = () => recall("muted", /** @type {string[]} */ ([]));

/** @param {Send} send */
export function bindChat(send) {
  const speak = (/** @type {string} */ text) => send({ type: "chat", text }) || toast(gettext("Reconnecting…"));
  onClick("#phrases button", (button) => {
    speak(button.getAttribute("value") ?? "");
    dialog.close();
  });
  onClick("#open-chat", () => {
    opener.classList.remove("unread");
    // Once the sheet is open: a hidden list cannot scroll.
    requestAnimationFrame(showNewest);
  });
  // The box is cleared when the line comes back, so a refused one is not lost.
  find("#chat-form").addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) speak(input.value);
  });
}

/** The sheet covers the hand and the clock. What was typed stays in its box. */
export function yieldToTurn() {
  if (input.value) toast(gettext("Your turn"));
  else dialog.close();
}

/** @param {State} state @param {ChatLine} line */
export function hear(state, line) {
  const [name, mine] = [state.seats[line.seat]?.name ?? "", line.seat === state.you?.seat];
  if (mine && line.text === input.value.normalize().trim().replace(/\s+/g, " ")) input.value = "";
  if (!mine && (!prefers("chat") || muted().includes(`${state.id} ${name}`))) return;

  const text = phrases.get(line.text) ?? line.text;
  const item = make("li", "", make("p", "grow", make("strong", "", `${name}: `), text));
  if (!mine) item.append(muteButton(`${state.id} ${name}`), reportButton(state.id, line.id));
  lines.append(item);
  if (lines.children.length > LINES_KEPT) lines.children[0].remove();
  showNewest();
  if (!mine && !dialog.open) opener.classList.add("unread");

  // The result's panel covers the seats.
  if (!find("#result").hidden && !dialog.open) return toast(`${shortName(name)}: ${text}`);
  say(`${name}: ${text}`);
  const bubble = find(".bubble", HTMLElement, seatElement(state, line.seat));
  write(bubble, text);
  clearTimeout(bubbleTimers.get(bubble));
  bubbleTimers.set(bubble, setTimeout(write, BUBBLE_MS, bubble, ""));
}

function showNewest() {
  lines.scrollTop = lines.scrollHeight;
}

/** @param {string} name */
function muteButton(name) {
  const button = make("button", "button small", gettext("Mute"));
  button.addEventListener("click", () => {
    const [others, wasMuted] = [muted().filter((each) => each !== name), muted().includes(name)];
    keep("muted", wasMuted ? others : [...others, name].slice(-MUTED_KEPT));
    write(button, wasMuted ? gettext("Mute") : gettext("Unmute"));
  });
  return button;
}

/** @param {string} tableId @param {number} line */
function reportButton(tableId, line) {
  const button = make("button", "button small", gettext("Report"));
  button.addEventListener("click", () =>
    attempt(button, async () => {
      await post(`tables/${tableId}/report/`, { line });
      button.disabled = true;
      toast(gettext("Staff will see this line."));
    }),
  );
  return button;
}
