/** The chat's sheet. */
import { post } from "../site/api.js";
import { find, make, onClick, rebuild, toast, write } from "../site/dom.js";
import { prefers } from "../site/preferences.js";
import { closeSheet, isOpen } from "../site/sheets.js";
import { keep, recall } from "../site/storage.js";
import { fill } from "../site/words.js";
import { attempt } from "./actions.js";
import { say } from "./announce.js";
import { labelOf } from "./labels.js";
import { isMyTurn } from "./selection.js";

const LINES_KEPT = 50;
const MUTED_KEPT = 200;

/** Each is for one table alone, so that a mute is never forgotten and left on for good. */
const mutes = () => recall("mutes", /** @type {{table: string, author: string, name: string}[]} */ ([]));

export class Chat {
  /**
   * @param {HTMLElement} sheet
   * @param {{model: Model, send: Send, opener: HTMLElement, bubble: (seat: number, words: string) => void}} options
   */
  constructor(sheet, options) {
    this.sheet = sheet;
    this.options = options;
    this.list = this.part("#chat-lines");
    this.input = find("#chat-text", HTMLInputElement, sheet);
    /** Quick phrases travel in English, and each page shows them in its own language. */
    this.phrases = new Map([...this.part("#phrases").querySelectorAll("button")].map((b) => [b.value, b.textContent]));
    /** @type {Set<number>} */
    this.reported = new Set();
    /** @type {Set<number>} a line that was shown stays after a mute, so that it can still be reported */
    this.seen = new Set();
    /** @type {ChatLine[]} */
    this.lines = [];
    /** @type {ChatLine[]} these may be newer than the history that follows them */
    this.sinceConnecting = [];
    /** @type {string | null} what is in the box and on its way */
    this.sending = null;
    this.hasHistory = false;
    this.listen();
  }

  get state() {
    return this.options.model.state;
  }

  /** @param {string} selector */
  part(selector) {
    return find(selector, HTMLElement, this.sheet);
  }

  listen() {
    const { sheet, input } = this;
    const tapped = (/** @type {string} */ selector, /** @type {(button: HTMLElement) => void} */ handle) =>
      onClick(selector, (button) => sheet.contains(button) && handle(button));
    tapped("#phrases button", (button) => {
      this.speak(button.getAttribute("value") ?? "");
      closeSheet(sheet);
    });
    this.options.opener.addEventListener("click", () => {
      this.options.opener.classList.remove("unread");
      // Once the sheet is open: a hidden list cannot scroll.
      requestAnimationFrame(() => this.showNewest());
    });
    // The box is cleared when the line comes back, so a refused one is not lost.
    this.part("form").addEventListener("submit", (event) => {
      event.preventDefault();
      if (input.value.trim() && input.value !== this.sending && this.speak(input.value)) this.sending = input.value;
    });
    tapped("[data-mute]", ({ dataset }) => {
      const mute = { table: this.state.id, author: dataset.mute, name: dataset.name };
      const others = mutes().filter(({ table, author }) => table !== mute.table || author !== mute.author);
      keep("mutes", others.length < mutes().length ? others : [...others, mute].slice(-MUTED_KEPT));
      this.draw();
      this.list.focus(); // the button has gone
    });
    tapped("[data-report]", (button) =>
      attempt(button, async () => {
        const line = Number(button.dataset.report);
        await post(`tables/${this.state.id}/report/`, { line });
        this.reported.add(line);
        this.draw();
        toast(gettext("Staff will see this line."));
      }),
    );
  }

  /** @param {string} text */
  speak(text) {
    const sent = this.options.send({ type: "chat", text });
    if (!sent) toast(gettext("Reconnecting…"));
    return sent;
  }

  /** The line was refused, so it may be sent again. */
  lineRefused() {
    this.sending = null;
  }

  connectionOpened() {
    this.sinceConnecting = [];
  }

  /** The lines so far, with any that were said while the connection was down. @param {ChatLine[]} all */
  catchUp(all) {
    if (this.hasHistory) for (const line of all) this.hear(line);
    const later = this.sinceConnecting.filter((line) => !all.some(({ id }) => id === line.id));
    this.lines = [...all, ...later].slice(-LINES_KEPT);
    [this.hasHistory, this.sending] = [true, null];
  }

  /** @param {ChatLine} line */
  hear(line) {
    const { state, sheet, input } = this;
    if (this.lines.some(({ id }) => id === line.id)) return;
    this.lines = [...this.lines, line].slice(-LINES_KEPT);
    this.sinceConnecting = [...this.sinceConnecting, line].slice(-LINES_KEPT);
    const [mine, words] = [isMine(state, line), this.wordsOf(line)];
    if (mine && input.value === this.sending) input.value = "";
    if (mine) this.sending = null;
    if (!isHeard(state, line)) return;
    if (!mine && !isOpen(sheet)) this.options.opener.classList.add("unread");

    // The result's panel covers the seats.
    if (!find("#result").hidden && !isOpen(sheet)) return toast(`${labelOf(state, line.seat)}: ${words}`);
    say(`${speaker(state, line)}: ${words}`);
    this.options.bubble(line.seat, words);
  }

  draw() {
    const { state, list, lines, seen } = this;
    const [shown, muted] = [lines.filter((line) => seen.has(line.id) || isHeard(state, line)), mutedAt(state)];
    for (const line of shown) seen.add(line.id);
    const atNewest = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
    const changed = rebuild(list, [shown, muted, [...this.reported]], () => shown.map((line) => this.row(line)));
    if (changed && atNewest) this.showNewest();
    const named = muted.map(({ author, name }) => {
      const latest = lines.filter((line) => line.author === author).pop();
      return { author, name: latest?.name ?? name };
    });
    rebuild(this.part("#muted"), named, () =>
      named.map(({ author, name }) => button(fill(gettext("Unmute %(name)s"), { name }), { mute: author })),
    );
  }

  /** The sheet covers the hand and the clock, so it tells of a turn. @param {number | null} seconds */
  drawTurn(seconds) {
    const notice = this.part("#chat-turn");
    notice.hidden = !isMyTurn(this.state);
    write(notice, fill(gettext("Your turn: %(seconds)s s. Back to the cards"), { seconds: seconds ?? 0 }));
  }

  showNewest() {
    this.list.scrollTop = this.list.scrollHeight;
  }

  /** @param {ChatLine} line */
  wordsOf(line) {
    return this.phrases.get(line.text) ?? line.text;
  }

  /** @param {ChatLine} line */
  row(line) {
    const { state } = this;
    const name = speaker(state, line);
    const item = make("li", "", make("p", "grow", make("strong", "", `${name}: `), this.wordsOf(line)));
    if (isMine(state, line)) return item;
    const report = button(gettext("Report"), { report: String(line.id) });
    report.disabled = this.reported.has(line.id);
    if (!isMuted(state, line)) item.append(button(gettext("Mute"), { mute: authorOf(state, line), name }));
    item.append(report);
    return item;
  }
}

/** @param {State} state */
const mutedAt = ({ id }) => mutes().filter(({ table }) => table === id);
/** @param {State} state @param {ChatLine} line */
const speaker = (state, line) => line.name ?? state.seats[line.seat]?.name ?? "";
/** @param {State} state @param {ChatLine} line */
const authorOf = (state, line) => line.author ?? speaker(state, line);
/** @param {State} state @param {ChatLine} line */
const isMuted = (state, line) => mutedAt(state).some(({ author }) => author === authorOf(state, line));
/** @param {State} state @param {ChatLine} line */
const isMine = (state, line) => speaker(state, line) === state.seats[state.you?.seat ?? -1]?.name;
/** @param {State} state @param {ChatLine} line */
const isHeard = (state, line) => isMine(state, line) || (prefers("chat") && !isMuted(state, line));

/** @param {string} words @param {Record<string, string>} data */
function button(words, data) {
  const element = make("button", "button small", words);
  Object.assign(element.dataset, data);
  return element;
}
