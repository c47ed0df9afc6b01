/** A chat's lines, phrases and box, wherever they are shown and whatever carries them. */
import { post } from "../site/api.js";
import { find, make, onClick, rebuild, toast } from "../site/dom.js";
import { prefers } from "../site/preferences.js";
import { closeSheet } from "../site/sheets.js";
import { keep, recall } from "../site/storage.js";
import { fill } from "../site/words.js";
import { attempt } from "./actions.js";
import { nameLink } from "./name_link.js";

/**
 * @typedef {object} Channel
 * @property {string} id
 * @property {string} path of its routes in the API
 * @property {Send} send
 * @property {() => string | undefined} ownName none for someone who may not speak
 * @typedef {(line: ChatLine, words: string, mine: boolean) => void} Heard
 */

const LINES_KEPT = 50;
const MUTED_KEPT = 200;

/** Each is for one chat alone, so that a mute is never forgotten and left on for good. */
const mutes = () => recall("mutes", /** @type {{table: string, author: string, name: string}[]} */ ([]));

export class Chat {
  /** @param {HTMLElement} sheet @param {Heard} heard is told of each new line that is not muted */
  constructor(sheet, heard) {
    this.sheet = sheet;
    this.heard = heard;
    /** @type {Channel} */
    this.channel = { id: "", path: "", send: () => false, ownName: () => undefined };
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

  /** Half a line follows its chat from page to page, as when a round begins. @param {Channel} channel */
  use(channel) {
    this.channel = channel;
    const draft = recall("draft", { chat: "", text: "" });
    if (draft.chat === channel.id) this.input.value = draft.text;
  }

  keepDraft() {
    keep("draft", { chat: this.channel.id, text: this.input.value });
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
    input.addEventListener("input", () => this.keepDraft());
    // The box is cleared when the line comes back, so a refused one is not lost.
    this.part("form").addEventListener("submit", (event) => {
      event.preventDefault();
      if (input.value.trim() && input.value !== this.sending && this.speak(input.value)) this.sending = input.value;
    });
    tapped("[data-mute]", ({ dataset }) => {
      const mute = { table: this.channel.id, author: dataset.mute, name: dataset.name };
      const others = mutes().filter(({ table, author }) => table !== mute.table || author !== mute.author);
      keep("mutes", others.length < mutes().length ? others : [...others, mute].slice(-MUTED_KEPT));
      this.draw();
      this.list.focus(); // the button has gone
    });
    tapped("[data-report]", (button) =>
      attempt(button, async () => {
        const line = Number(button.dataset.report);
        await post(`${this.channel.path}report/`, { line });
        this.reported.add(line);
        this.draw();
        toast(gettext("Staff will see this line."));
      }),
    );
  }

  /** @param {string} text */
  speak(text) {
    const sent = this.channel.send({ type: "chat", text });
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
    const { channel, input } = this;
    if (this.lines.some(({ id }) => id === line.id)) return;
    this.lines = [...this.lines, line].slice(-LINES_KEPT);
    this.sinceConnecting = [...this.sinceConnecting, line].slice(-LINES_KEPT);
    const mine = isMine(channel, line);
    if (mine && input.value === this.sending) {
      input.value = "";
      this.keepDraft();
    }
    if (mine) this.sending = null;
    if (isHeard(channel, line)) this.heard(line, this.wordsOf(line), mine);
  }

  draw() {
    const { channel, list, lines, seen } = this;
    const [shown, muted] = [lines.filter((line) => seen.has(line.id) || isHeard(channel, line)), mutedAt(channel)];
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

  showNewest() {
    this.list.scrollTop = this.list.scrollHeight;
  }

  /** @param {ChatLine} line */
  wordsOf(line) {
    return this.phrases.get(line.text) ?? line.text;
  }

  /** @param {ChatLine} line */
  row(line) {
    const [{ channel }, { name }] = [this, line];
    const item = make("li", "", make("p", "grow", make("strong", "", nameLink(name, line), ": "), this.wordsOf(line)));
    if (isMine(channel, line)) return item;
    const report = button(gettext("Report"), { report: String(line.id) });
    report.disabled = this.reported.has(line.id);
    if (!isMuted(channel, line)) item.append(button(gettext("Mute"), { mute: line.author, name }));
    item.append(report);
    return item;
  }
}

/** @param {Channel} channel */
const mutedAt = ({ id }) => mutes().filter(({ table }) => table === id);
/** @param {Channel} channel @param {ChatLine} line */
const isMuted = (channel, line) => mutedAt(channel).some(({ author }) => author === line.author);
/** @param {Channel} channel @param {ChatLine} line */
const isMine = (channel, line) => line.name === channel.ownName();
/** @param {Channel} channel @param {ChatLine} line */
const isHeard = (channel, line) => isMine(channel, line) || (prefers("chat") && !isMuted(channel, line));

/** @param {string} words @param {Record<string, string>} data */
function button(words, data) {
  const element = make("button", "button small", words);
  Object.assign(element.dataset, data);
  return element;
}
