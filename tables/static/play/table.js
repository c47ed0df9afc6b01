/** A table to play at: one model, changed by its channel and the player, and drawn whole after each change. */

import { readMe } from "../accounts/balance.js";
import { createHolding } from "../board/holding.js";
import { find, onClick, say, toast, write } from "../site/dom.js";
import { closeSheet } from "../site/sheets.js";
import { connect } from "../site/socket.js";
import { createWakeLock } from "../site/wake_lock.js";
import { allowSounds, sound } from "../tables/sounds.js";
import { announce, countDown } from "./announce.js";
import { createAutoPass } from "./auto_pass.js";
import { countdown } from "./clock.js";
import { drawControls, drawHandToBot, drawTurnCalls } from "./controls.js";
import { keepFair } from "./fairness.js";
import { createFelt } from "./felt.js";
import { createHints } from "./hints.js";
import { createMoments } from "./moments.js";
import { createPause } from "./pause.js";
import { bindPlayersSheet } from "./players_sheet.js";
import { drawResult } from "./result.js";
import { bindScores } from "./scores.js";
import * as selection from "./selection.js";
import { createChat, drawChatControls, showReactions } from "./table_chat.js";
import { createTricks } from "./tricks.js";
import { bindSeating, drawWaiting } from "./waiting.js";

const TICK_MS = 200; // each repaints the clock, which a phone's battery pays for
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
    passing: false,
    queued: false,
    sentForTurn: null,
    hinted: null,
    meAfterPayout: null,
  };
  const felt = createFelt(element, model);
  const showMoments = createMoments(model, felt.seats.at);
  const autoPass = createAutoPass(model, pass);
  const tricks = createTricks(model);
  const hint = createHints(model, (cards) => holding.choose(cards));
  const holding = createHolding(find(".hand", HTMLElement, element), {
    rules: model.rules,
    dealtFrom: felt.pile.element,
    shortcuts: { p: passByHand, h: hint, t: tricks.open },
    play,
    say,
    changed,
  });
  model.selected = holding.selected;
  const stayAwake = createWakeLock();
  const plainTitle = document.title;
  let justOpened = true;
  let signInEnded = false;
  let passedUnasked = false;

  /** @type {Listener} */
  const listener = {
    message(message, first) {
      if (message.type === "pong") return;
      if (message.type === "state") return take(message, first);
      if (message.type === "chat") ownChat()?.hear(message);
      else if (message.type === "chat_history") ownChat()?.catchUp(message.lines);
      else if (message.type === "watchers") model.watchers = message.count;
      else if (message.type === "error" && message.why === "set_aside") location.reload();
      else if (message.type === "error") {
        model.sentForTurn = null;
        ownChat()?.lineRefused();
        // What the page asked for by itself may cross with someone sitting down, or with a second tab's pass.
        const unasked = message.why === "no_pause" || (message.code === "stale_turn" && passedUnasked);
        if (!unasked) toast(message.message);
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
    hold();
    // A play that was queued to follow one's own is meant as the lead. One queued as an answer ends with its trick.
    if (model.queued && before.top && !state.top && !selection.isMyTurn(state)) {
      dropQueued(gettext("The trick is over, so your cards were not played."));
    }
    if (state.status !== before.status || (first && state.status === "settled")) readBalance(state);
    if (state.you && state.deal !== before.deal) closeSheet(find("#invitation"));
    if (!model.scripted) keepFair(state, send, first);
    pause.tend(first);
    const newTurn = first || state.turn?.id !== before.turn?.id;
    if (newTurn || state.paused !== before.paused) autoPass.newTurn();
    else if (selection.mySeat(state)?.away !== selection.mySeat(before)?.away) autoPass.tend();
    if (newTurn && selection.isMyTurn(state) && !model.passing) showReactions(false);
    announce(before, model);
    if (newTurn || before.paused) playQueued();
    tricks.keepUp();
    stayAwake(state.status === "playing" && !state.paused);
    draw();
    showMoments(before);
  }

  function hold() {
    const { id, deal, turn, top, you } = model.state;
    const [cards, legal] = turn && you ? [you.hand, you.legal] : [[], []];
    const toMove = selection.isMyTurn(model.state);
    holding.take({ deal: `${id} ${deal}`, cards, legal, following: top !== null, toMove, turn: turn?.id });
  }

  /** @param {boolean} picked or else the order has changed */
  function changed(picked) {
    model.queued &&= !picked;
    draw();
    sound("pick");
    if (picked && selection.isMyTurn(model.state)) say(selection.advice(model));
  }

  /** @param {State} state */
  async function readBalance({ status }) {
    const me = document.querySelector(".balance") && (await readMe());
    if (status !== "settled") return;
    model.meAfterPayout = me;
    draw();
  }

  function playQueued() {
    const { state } = model;
    if (state.paused) return;
    if (!selection.isMyTurn(state)) {
      model.queued &&= selection.canQueue(model);
      return;
    }
    if (model.queued && !play()) dropQueued(gettext("The cards that you chose cannot be played now."));
    model.queued = false;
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
    passedUnasked = model.passing;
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

  function passByHand() {
    if (selection.canPass(model)) autoPass.learn();
    pass();
  }

  function drawTime() {
    if (model.state.held) felt.drawSeats();
    drawWaiting(model);
    pause.draw();
    const clock = countdown(model);
    const seconds = clock?.seconds ?? null;
    felt.seats.drawClock(clock);
    countDown(model.state, model.state.paused ? null : seconds);
    drawChatControls(chat, model.state);
    drawHandToBot(model);
    drawTurnCalls(model, seconds);
  }

  function draw() {
    drawControls(model, plainTitle);
    felt.draw();
    holding.draw();
    write(find("#order"), holding.orderName());
    drawResult(model);
    chat.draw();
    drawTime();
  }

  // A button that was clicked would keep the focus, and so the keys.
  for (const button of document.querySelectorAll("#tools button, #reactions button, #moves button, #fast")) {
    button.addEventListener("mousedown", (event) => event.preventDefault());
  }
  allowSounds();
  onClick("#play", play);
  onClick("#pass", passByHand);
  onClick("#hint", hint);
  onClick("#sort", holding.sort);
  onClick("[data-shift]", ({ dataset }) => holding.shift(dataset.shift === "left" ? -1 : 1));
  onClick(".mat", () => model.selected.size && holding.choose([]));
  onClick("#back, #back-from-result", () => send({ type: "back" }));
  onClick("#hand-to-bot", () => send({ type: "hand_to_bot", turn: model.state.turn?.id }));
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
  find("#auto-pass").addEventListener("change", () =>
    setTimeout(() => {
      autoPass.tend();
      draw();
    }),
  );
  setInterval(drawTime, TICK_MS);
  hold();
  draw();
  return { model, chat };
}
