// Each opener seats four clients, calls seen(seat, view) on every state, and returns send(seat, cards).
// A view of `{ over: true }` ends the table.
const { once } = require("node:events");

async function boardgameIo(host, id, seen) {
  const { io } = require("socket.io-client");
  const [sockets, match] = [[], `m${id}`];
  let stateID;
  for (const seat of [0, 1, 2, 3]) {
    const socket = io(`http://${host}/tienlen`, { transports: ["websocket"], forceNew: true });
    const take = (state) => {
      stateID = state._stateID;
      seen(seat, state.G);
    };
    socket.on("update", (_, state) => take(state));
    socket.emit("sync", match, `${seat}`, undefined, 4);
    take((await once(socket, "sync"))[1].state);
    sockets.push(socket);
  }
  return (seat, cards) => {
    const payload = { type: "play", args: [cards], playerID: `${seat}` };
    sockets[seat].emit("update", { type: "MAKE_MOVE", payload }, stateID, match, `${seat}`);
  };
}

async function colyseus(host, _, seen) {
  const { Client } = require("colyseus.js");
  const client = new Client(`ws://${host}`);
  const rooms = [await client.create("table")];
  while (rooms.length < 4) rooms.push(await client.joinById(rooms[0].roomId));
  for (const [seat, room] of rooms.entries()) room.onMessage("state", (state) => seen(seat, state));
  rooms[0].send("sync");
  return (seat, cards) => rooms[seat].send("play", cards);
}

const DECK = [..."3456789TJQKA2"].flatMap((rank) => [..."HDCS"].map((suit) => rank + suit));
const numbers = (cards) => cards.map((card) => DECK.indexOf(card)).sort((a, b) => a - b);

const scoring = process.env.BENCH_SCORING;
const TERMS = JSON.stringify(scoring ? { rules: "southern", scoring } : {});

async function tienlen(host, _, seen) {
  const WebSocket = require("ws");
  const [origin, sockets] = [`http://${host}`, []];
  let table, turnId;
  for (let guest = 0; guest < 4; guest++) {
    const jar = {};
    const cookie = () =>
      Object.entries(jar)
        .map((pair) => pair.join("="))
        .join("; ");
    const call = async (method, path, body = "{}") => {
      const headers = { cookie: cookie(), "x-csrftoken": jar.csrftoken ?? "", "content-type": "application/json" };
      const reply = await fetch(origin + path, { method, headers, body: method === "POST" ? body : null });
      if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status}`);
      for (const line of reply.headers.getSetCookie()) jar[line.split("=")[0]] = line.split(/[=;]/)[1];
      return reply.json();
    };
    await call("GET", "/api/me/");
    await call("POST", "/api/guest/");
    table = (await (table ? call("POST", `/api/tables/${table}/join/`) : call("POST", "/api/tables/", TERMS))).id;
    const socket = new WebSocket(`ws://${host}/ws/tables/${table}/`, { origin, headers: { cookie: cookie() } });
    let newest = -1;
    socket.on("message", (data) => {
      const { type, code, version, status, turn, top, last, you } = JSON.parse(data);
      if (type === "error" && code !== "stale_turn") throw new Error(`refused: ${code}`);
      if (type !== "state" || version <= newest) return;
      newest = version;
      if (status === "finished" || status === "settled") {
        socket.close();
        return seen(you.seat, { over: true });
      }
      if (!turn) return;
      [sockets[you.seat], turnId] = [socket, turn.id];
      seen(you.seat, {
        moves: turn.id,
        turn: turn.seat,
        hand: numbers(you.hand),
        top: top && numbers(top.cards),
        opening: !last,
        legal: scoring && you.legal.map(numbers),
      });
    });
    await once(socket, "open");
  }
  return (seat, cards) => {
    const move = cards.length ? { type: "play", cards: cards.map((card) => DECK[card]) } : { type: "pass" };
    sockets[seat].send(JSON.stringify({ ...move, turn: turnId }));
  };
}

module.exports = { "boardgame.io": boardgameIo, colyseus, tienlen };
