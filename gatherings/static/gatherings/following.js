/** What a gathering's page and its tables' pages all do: keep its state and chat, and take a player to their seat. */
import { post } from "../site/api.js";
import { readJson, toast } from "../site/dom.js";
import { connect } from "../site/socket.js";
import { withChanges } from "./changes.js";
import { callToSeat } from "./seat_call.js";

/** @param {Gathering} state */
export const me = (state) => state.members.find(({ id }) => id === state.you);

/** The table at which the viewer has cards to play. @param {Gathering} state */
export const ownTable = (state) => state.tables.find(({ id, over }) => id === me(state)?.table && !over)?.id;

/**
 * @param {import("../tables/chat.js").Chat | null} chat
 * @param {() => void} draw is called after each change
 */
export function follow(chat, draw) {
  const view = {
    /** @type {Gathering} */
    state: readJson("#gathering"),
    receivedAt: performance.now(),
    lost: false,
    /** Show the answer at once, without waiting for the socket. @param {string} route @param {object} [body] */
    ask: async (route, body) => take(await post(`${path}${route}/`, body)),
  };
  const path = `gatherings/${view.state.id}/`;

  /** @param {Gathering} state @param {boolean} [first] of its connection: Back may have shown an old page until now */
  function take(state, first) {
    if (state.version < view.state.version) return;
    const [before, table] = [ownTable(view.state), ownTable(state)];
    Object.assign(view, { state, receivedAt: performance.now() });
    if (table) callToSeat(table, table !== before && !first);
    draw();
  }

  // The socket's changes follow from its own last state, which an answer to `ask` may have overtaken.
  /** @type {Gathering | null} */
  let heard = view.state;
  const send = connect(() => `${path}?version=${heard?.version ?? ""}`, {
    message(/** @type {Exclude<ServerMessage, State> | Gathering | GatheringChanges} */ message, first) {
      view.lost = false;
      if (first) chat?.connectionOpened();
      if (message.type === "state" || message.type === "changes") {
        heard = message.type === "state" ? message : heard && withChanges(heard, message);
        if (heard) take(heard, first);
        else send.reopen();
      } else if (message.type === "chat") chat?.hear(message);
      else if (message.type === "chat_history") chat?.catchUp(message.lines);
      else if (message.type === "error") {
        chat?.lineRefused();
        toast(message.message);
      }
      if (message.type !== "pong") chat?.draw();
    },
    lost() {
      heard = null; // the sign-in may be another by the time that it is back
      view.lost = true;
      draw();
    },
  });
  chat?.use({ id: view.state.id, path, send, ownName: () => me(view.state)?.name });
  return view;
}
