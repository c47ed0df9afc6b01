"""A bot that plays one session: python bot.py SITE TOKEN [TABLE]. It needs `pip install websockets`."""

import json
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from websockets.sync.client import connect

site, token, *wanted = sys.argv[1:]
site, sign_in = site.rstrip("/"), {"Authorization": f"Bearer {token}"}


def choose(state: dict[str, Any]) -> list[str]:
    """The longest play, and of those the lowest. No cards is a pass."""
    plays = sorted(state["you"]["legal"], key=lambda cards: (-len(cards), "3456789TJQKA2".index(cards[-1][0])))
    return plays[0] if plays else []


def api(path: str, body: dict[str, Any] | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    try:
        return json.load(urlopen(Request(f"{site}/api/{path}", data, sign_in | {"Content-Type": "application/json"})))
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["message"])


# The table that was named, else the one at which it still has a seat, else a new one with bots.
table = api(f"tables/{wanted[0]}/join/", {})["id"] if wanted else api("me/")["table"]
if table is None:
    table = api("tables/", {})["id"]
    api(f"tables/{table}/bots/", {"level": "easy"})
print(f"Watch at {site}/tables/{table}/", flush=True)

with connect(f"ws{site.removeprefix('http')}/ws/tables/{table}/", additional_headers=sign_in) as socket:
    answered = None
    for state in map(json.loads, socket):
        if state["type"] == "error":
            print(state["message"], file=sys.stderr)
        if state["type"] != "state":
            continue
        if state["status"] not in ("waiting", "playing") or not state["you"]:
            print(*(f"{seat['name']}: {seat['points']:+}" for seat in state["seats"] if seat), sep="\n")
            break
        turn = state["turn"]
        if turn and turn["seat"] == state["you"]["seat"] and turn["id"] != answered and not state["paused"]:
            answered, cards = turn["id"], choose(state)
            socket.send(json.dumps({"type": "play" if cards else "pass", "turn": turn["id"], "cards": cards}))
