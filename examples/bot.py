"""A bot that plays one session: python bot.py SITE TOKEN [TABLE'S LINK]. It needs `pip install websockets`."""

import json
import re
import sys
from contextlib import suppress
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

site, token, *wanted = sys.argv[1:] if len(sys.argv) > 2 else sys.exit(__doc__)
site, sign_in = site.rstrip("/"), {"Authorization": f"Bearer {token}"}


def choose(state: dict[str, Any]) -> list[str]:
    """The longest play, and of those the lowest. No cards is a pass."""
    plays = sorted(state["you"]["legal"], key=lambda cards: (-len(cards), "3456789TJQKA2".index(cards[-1][0])))
    return plays[0] if plays else []


def api(path: str, body: dict[str, Any] | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    try:
        return json.load(urlopen(Request(f"{site}/api/{path}", data, sign_in | {"Content-Type": "application/json"})))
    except (OSError, ValueError) as error:
        refused = isinstance(error, HTTPError) and error.headers.get_content_type() == "application/json"
        sys.exit(json.load(error)["message"] if refused else f"{site} cannot be reached: {error}")


# The table that was named, else the one at which it still has a seat, else a new one with bots.
named = wanted and re.sub(".*/tables/|[/?#].*", "", wanted[0].strip())
table = api(f"tables/{named}/join/", {})["id"] if named else api("me/")["table"]
table = table or api(f"tables/{api('tables/', {})['id']}/bots/", {"level": "easy"})["id"]
print(f"Watch at {site}/tables/{table}/", flush=True)

address, answered = f"ws{site.removeprefix('http')}/ws/tables/{table}/", None
with connect(address, additional_headers=sign_in) as socket, suppress(ConnectionClosed):
    for state in map(json.loads, socket):
        if state["type"] == "error":
            print(state["message"], file=sys.stderr)
        if state["type"] != "state":
            continue
        if not state["you"]:
            sys.exit("It has lost its seat: it was removed from the table, or its account was revoked.")
        if state["status"] not in ("waiting", "playing"):
            print(*(f"{seat['name']}: {seat['points']:+}" for seat in state["seats"] if seat), sep="\n")
            sys.exit()
        turn = state["turn"]
        if turn and turn["seat"] == state["you"]["seat"] and turn["id"] != answered and not state["paused"]:
            answered, cards = turn["id"], choose(state)
            socket.send(json.dumps({"type": "play" if cards else "pass", "turn": turn["id"], "cards": cards}))
api("me/")  # says so, if its token has stopped working
sys.exit("The connection was lost. Run it again to play on.")
