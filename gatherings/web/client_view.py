"""A gathering as clients get it. It names no user."""

import msgspec

from gatherings.snapshot import Snapshot
from tables.clock import timing
from tables.web.client_view import Json, terms

from . import words

SHOWN = ("id", "name", "avatar", "score", "wins", "sessions", "place", "present", "resting", "left")


def view(state: Snapshot, user: int | None) -> Json:
    return public(state) | private(state, user)


def public(state: Snapshot) -> Json:
    arrangement, seats = state.arrangement, state.seats
    return {
        "type": "state",
        **{name: getattr(state, name) for name in ("id", "version", "name", "status", "round", "host")},
        **arrangement._asdict(),
        "terms": terms(arrangement.terms),
        "words": words.in_words(arrangement),
        "public": state.public,
        "locked": state.locked,
        "starts_at": state.starts_at and state.starts_at.isoformat(),
        "next_round_in_ms": state.due_at and max(0, state.due_at - timing.now_ms()),
        "members": [
            {name: getattr(member, name) for name in SHOWN} | {"table": seats.get(member.id)}
            for member in state.members
        ],
        "tables": msgspec.to_builtins(state.tables),
    }


def private(state: Snapshot, user: int | None) -> Json:
    member = state.member_of(user)
    return {"you": member and member.id, "removed": user in state.removed}
