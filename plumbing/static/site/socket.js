/** A connection to a table or another topic, which mends itself. */

const QUIET_MS = 1800; // before asking whether the server is still there
const BACKGROUND_QUIET_MS = 30_000;
const ANSWER_MS = 2200;
const OPENING_MS = 4000;
const LONGEST_WAIT_MS = 2500;
const CROWDED_WAIT_MS = 10_000;
const NOT_FOUND = 4404;
const SIGNED_OUT = 4401;
const NEW_COOKIE_MS = 3000;
const TOO_MUCH = 4429;

/**
 * @template [Message=ServerMessage]
 * @param {string | (() => string)} path such as `tables/ID/`
 * @param {{message: (message: Message, first: boolean) => void, lost: (signedOut: boolean) => void}} on
 *   `first` marks a connection's first state.
 * @param {{inBackground?: boolean}} [options] then it is seldom tested, and is closed while its page is hidden
 * @returns {Send & {reopen: () => void, close: () => void}} false while there is no connection
 */
export function connect(path, on, { inBackground = false } = {}) {
  const quietMs = inBackground ? BACKGROUND_QUIET_MS : QUIET_MS;
  /** @type {WebSocket | null} */
  let socket = null;
  let version = 0;
  let failures = 0;
  let heardAt = 0;
  /** @type {number | null} */
  let answerBy = null;
  let retry = 0;
  let isClosed = false;

  function open() {
    clearTimeout(retry);
    if (socket || isClosed || (inBackground && document.hidden)) return;
    version = 0;
    answerBy = performance.now() + OPENING_MS * (1 + Math.min(failures, 2));
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/${typeof path === "string" ? path : path()}`);
    socket.onclose = ({ code }) => drop(code);
    socket.onmessage = ({ data }) => {
      [heardAt, answerBy] = [performance.now(), null];
      const message = JSON.parse(data);
      const first = message.version !== undefined && version === 0;
      if (message.version !== undefined) {
        if (message.version <= version) return;
        version = message.version;
      }
      if (message.type !== "error") failures = 0;
      on.message(message, first);
    };
  }

  /** @param {number} [code] */
  function drop(code) {
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
    on.lost(code === SIGNED_OUT);
    if (code === NOT_FOUND) return;
    const wait = code === TOO_MUCH ? CROWDED_WAIT_MS : Math.min(LONGEST_WAIT_MS, 250 * 2 ** failures++);
    // Signing up in another tab ends this sign-in a little before the browser has the new one.
    const delay = code === SIGNED_OUT ? NEW_COOKIE_MS : 0;
    // Jitter, so that every page does not come back to a restarted site in the same instant.
    retry = setTimeout(open, delay + wait * (0.5 + Math.random() / 2));
  }

  /** @type {Send} */
  function send(message) {
    if (socket?.readyState !== WebSocket.OPEN) return false;
    socket.send(JSON.stringify(message));
    return true;
  }

  function reopen() {
    drop();
    open();
  }

  function close() {
    isClosed = true;
    clearInterval(watch);
    drop();
  }

  // Measured from the ping and not from the last message, as a hidden tab's timers may sleep for a minute.
  const watch = setInterval(() => {
    const now = performance.now();
    if (answerBy !== null && now > answerBy) drop();
    else if (answerBy === null && now - heardAt > quietMs && send({ type: "ping" })) answerBy = now + ANSWER_MS;
  }, 250);
  addEventListener("online", open);
  // A page that Back brings out of the browser's cache has a connection that is long dead.
  addEventListener("pageshow", ({ persisted }) => persisted && reopen());
  document.addEventListener("visibilitychange", () => (document.hidden ? inBackground && drop() : open()));
  open();
  return Object.assign(send, { reopen, close });
}
