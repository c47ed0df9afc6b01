/** A table to play at: one model, changed by its channel and the player, and drawn whole after each change. */

import { readMe } from "../accounts/balance.js";
import { cardName } from "../board/cards.js";
import { listenToKeys, listenToPointer } from "../board/input.js";
import { post } from "../site/api.js";
import { find, onClick, toast, write } from "../site/dom.js";
import { prefer, prefers } from "../site/preferences.js";
import { closeSheet } from "../site/sheets.js";
import { connect } from "../site/socket.js";
import { attempt } from "../tables/actions.js";
import { allowSounds } from "../tables/sounds.js";
import { announce, countDown, say } from "./announce.js";
import { countdown } from "./clock.js";
import { drawControls, hintsAllowed } from "./controls.js";
import { keepFair } from "./fairness.js";
import { createFelt } from "./felt.js";
import { createPause } from "./pause.js";
import { bindPlayersSheet } from "./players_sheet.js";
import { drawResult } from "./result.js";
import { bindScores } from "./scores.js";
import * as selection from "./selection.js";
import { createChat, drawChatControls } from "./table_chat.js";
import { bindSeating, drawWaiting } from "./waiting.js";

const AUTO_PASS_MS = 700; // long enough to see what was played
const RETURN_MS = 6000; // long enough to find that the connection died while the page slept

/** @typedef {Parameters<typeof connect<ServerMessage>>[1]} Listener */

/**
 * @param {HTMLElement} element as templates/tables/table.html has it
 * @param {Model} setup the part of it that the server gives
 * @param {(path: string, listener: Listener) => Send} [open] in place of a socket, for a table that no server has
 */
export function createTable(element, setup, open) {
  /** @type {Model} */
  const model = {
    ...setup,
    scripted: Boolean(open),
    receivedAt: performance.now(),
    online: false,
    watchers: 0,
    selected: new Set(),
    pickedAlong: new Set(),
    queued: false,
    sentForTurn: null,
    hinted: null,
    meAfterPayout: null,
  };
  const felt = createFelt(element, model);
  const plainTitle = document.title;
  let justOpened = true;
  let signInEnded = false;

  /** @type {Listener} */
  const listener = {
    message(message, first) {
      if (message.type === "pong") return;
      if (message.type === "state") take(message, first);
      else if (message.type === "chat") ownChat()?.hear(message);
      else if (message.type === "chat_history") ownChat()?.catchUp(message.lines);
      else if (message.type === "watchers") model.watchers = message.count;
      else if (message.type === "error" && message.why === "set_aside") location.reload();
      else if (message.type === "error") {
        model.sentForTurn = null;
        ownChat()?.lineRefused();
        // A pause that the page asked for by itself may cross with someone sitting down.
        if (message.why !== "no_pause") toast(message.message);
      }
      draw();
    },
    lost(signedOut) {
      signInEnded ||= signedOut;
      model.online = false;
      write(find("#connection"), gettext("Reconnecting…"));
      draw();
    },
  };
  const path = `tables/${model.state.id}/`;
  const send = (open ?? connect)(path, listener);
  const pause = createPause(model, send);

  // The caller may give it another channel.
  const chat = createChat(model, felt.seats.say);
  chat.use({ id: model.state.id, path, send, ownName: () => selection.mySeat(model.state)?.name });
  const ownChat = () => (chat.channel.send === send ? chat : null);

  /** @param {State} state @param {boolean} first of its connection */
  function take(state, first) {
    const before = model.state;
    Object.assign(model, { state, receivedAt: performance.now(), online: true });
    if (first) {
      Object.assign(model, { sentForTurn: null, watchers: 0 });
      write(find("#connection"), "");
      ownChat()?.connectionOpened();
      // The page was made for someone else, and only the server knows why they are gone.
      if (signInEnded && !state.you) location.replace(`${location.pathname}?signed-out`);
      signInEnded = false;
      // A page that was just opened has someone in front of it. One that reconnected by itself may not.
      if (justOpened && selection.mySeat(state)?.away) send({ type: "back" });
      justOpened = false;
    }
    for (const card of model.selected) {
      if (state.deal !== before.deal || !state.you?.hand.includes(card)) model.selected.delete(card);
    }
    // A play that was queued to follow one's own is meant as the lead. One queued as an answer ends with its trick.
    if (model.queued && before.top && !state.top && !selection.isMyTurn(state)) {
      dropQueued(gettext("The trick is over, so your cards were not played."));
    }
    if (state.status !== before.status || (first && state.status === "settled")) readBalance(state);
    if (state.you && state.deal !== before.deal) closeSheet(find("#invitation"));
    if (!model.scripted) keepFair(state, send, first);
    pause.tend(first);
    announce(before, model, felt.flash);
    if (first || state.turn?.id !== before.turn?.id || before.paused) moveUnasked();
  }

  /** @param {State} state */
  async function readBalance({ status }) {
    const me = document.querySelector(".balance") && (await readMe());
    if (status !== "settled") return;
    model.meAfterPayout = me;
    draw();
  }

  /** The play that was queued, or the pass that the player asked to have made for them. */
  function moveUnasked() {
    const { state } = model;
    if (state.paused) return;
    if (!selection.isMyTurn(state)) {
      model.queued &&= selection.canQueue(model);
      return;
    }
    if (model.queued && !play()) dropQueued(gettext("The cards that you chose cannot be played now."));
    model.queued = false;
    passUnasked();
  }

  function passUnasked() {
    const { state } = model;
    if (
      prefers("autoPass") &&
      selection.isMyTurn(state) &&
      !state.you?.legal.length &&
      !selection.mySeat(state)?.away
    ) {
      // At an uneven pace, so that the pass says less about the hand.
      setTimeout(() => model.state.turn?.id === state.turn?.id && pass(), AUTO_PASS_MS * (1 + Math.random()));
    }
  }

  /** @param {string} why */
  function dropQueued(why) {
    model.queued = false;
    toast(why);
  }

  /** Someone is in front of the page again. The state that says whether they are away may be yet to come. */
  function returned() {
    justOpened = true;
    if (model.online && selection.mySeat(model.state)?.away) send({ type: "back" });
    setTimeout(() => (justOpened &&= !model.online), RETURN_MS);
  }

  /** @param {{type: string, cards?: string[]}} move */
  function sendMove(move) {
    const turn = model.state.turn?.id ?? null;
    if (send({ ...move, turn })) model.sentForTurn = turn;
    draw();
  }

  function play() {
    const allowed = selection.canPlay(model);
    if (allowed) sendMove({ type: "play", cards: [...model.selected] });
    return allowed;
  }

  function pass() {
    if (selection.canPass(model)) sendMove({ type: "pass" });
  }

  /** @param {string[]} cards */
  function choose(cards) {
    Object.assign(model, { selected: new Set(cards), pickedAlong: new Set(), queued: false });
    draw();
  }

  function hint() {
    if (model.scripted || !hintsAllowed(model.state) || !selection.isMyTurn(model.state)) return;
    attempt(find("#hint"), async () => {
      /** @type {NonNullable<Model["hinted"]>} */
      const hinted = await post(`${path}hint/`);
      if (hinted.turn !== model.state.turn?.id) return;
      model.hinted = hinted;
      choose(hinted.cards);
      say([hinted.cards.map(cardName).join(", "), hinted.why].filter(Boolean).join(". "));
    });
  }

  const sort = () => prefer("byCombo", !prefers("byCombo"));

  function drawTime() {
    if (model.state.held) felt.drawSeats();
    drawWaiting(model);
    pause.draw();
    const clock = countdown(model);
    const seconds = clock?.seconds ?? null;
    felt.seats.drawClock(clock);
    countDown(model.state, model.state.paused ? null : seconds);
    drawChatControls(chat, model.state, seconds);
  }

  function draw() {
    drawControls(model, plainTitle);
    felt.draw();
    drawResult(model);
    chat.draw();
    drawTime();
  }

  /** @type {import("../board/input.js").Intents} */
  const intents = {
    play,
    pass,
    sort,
    hint,
    choose,
    tap(card) {
      selection.tap(model, card);
      model.queued = false;
      draw();
      if (selection.isMyTurn(model.state)) say(selection.advice(model));
    },
  };
  listenToPointer(felt.hand, intents);
  listenToKeys(felt.hand, intents);
  // A button that was clicked would keep the focus, and so the keys.
  for (const button of document.querySelectorAll("#tools button, #moves button, #fast")) {
    button.addEventListener("mousedown", (event) => event.preventDefault());
  }
  allowSounds();
  onClick("#play", play);
  onClick("#pass", pass);
  onClick("#hint", hint);
  onClick("#sort", sort);
  find(".felt").addEventListener("click", ({ target }) => target instanceof HTMLButtonElement || choose([]));
  onClick("#back, #back-from-result", () => send({ type: "back" }));
  onClick("#queue", () => {
    model.queued = !model.queued;
    draw();
  });
  bindSeating(model);
  bindScores(model);
  bindPlayersSheet(model);
  addEventListener("pageshow", ({ persisted }) => persisted && returned());
  document.addEventListener("visibilitychange", () => document.hidden || returned());
  document.addEventListener("preference", draw);
  find("#auto-pass").addEventListener("change", () => setTimeout(passUnasked));
  addEventListener("resize", draw);
  setInterval(drawTime, 100);
  draw();
  return { model, chat };
}
