// node server.js PEER PORT. Both peers keep their games in memory, which is their default.
const { deal, move, view } = require("./game");
const [peer, port] = [process.argv[2], Number(process.argv[3])];

function boardgameIo() {
  const { Server } = require("boardgame.io/server");
  const { INVALID_MOVE } = require("boardgame.io/core");
  const play = ({ G, playerID }, cards) => (move(G, +playerID, cards) ? undefined : INVALID_MOVE);
  const onTurn = ({ G }) => G.turn;
  const game = {
    name: "tienlen",
    disableUndo: true,
    setup: () => deal(),
    playerView: ({ G, playerID }) => view(G, +playerID),
    moves: { play: { move: play, client: false } },
    turn: { maxMoves: 1, order: { first: onTurn, next: onTurn } },
  };
  const server = Server({ games: [game], origins: [] });
  const listen = server.app.listen.bind(server.app);
  server.app.listen = (at, done) => listen(at, "127.0.0.1", done);
  return server.run(port);
}

function colyseus() {
  const { Server, Room } = require("@colyseus/core");
  const { WebSocketTransport } = require("@colyseus/ws-transport");
  class Table extends Room {
    maxClients = 4;
    onCreate() {
      this.game = deal();
      this.onMessage("play", (client, cards) => {
        if (move(this.game, this.clients.indexOf(client), cards)) this.show();
      });
      this.onMessage("sync", () => this.show());
    }
    show() {
      for (const [seat, client] of this.clients.entries()) client.send("state", view(this.game, seat));
    }
  }
  const http = require("node:http").createServer((_, reply) => reply.end());
  const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
  server.define("table", Table);
  return server.listen(port, "127.0.0.1");
}

({ "boardgame.io": boardgameIo, colyseus })[peer]();
