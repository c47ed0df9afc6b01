"""A gathering as clients get it. It names no user."""

import msgspec

from gatherings import selectors, snapshot
from gatherings.models import ENDED
from gatherings.snapshot import Snapshot
from tables import timing
from tables.web.serializers import Json, terms

from . import labels

SHOWN = (
    "id",
    "name",
    "avatar",
    "program",
    "guest",
    "score",
    "total",
    "wins",
    "sessions",
    "place",
    "present",
    "elsewhere",
    "resting",
    "left",
)


LEAVERS_SHOWN = 16  # the best placed. The spreadsheet has them all.


def view(state: Snapshot, user: int | None) -> Json:
    return public(state) | private(state, user)


def behind_table(table_id: str, user: int | None) -> Json | None:
    """The gathering whose round a table is. A link to watch gives no private one away."""
    gathering_id = selectors.of_table(table_id)
    state = snapshot.read(gathering_id) if gathering_id else None
    return view(state, user) if state and (state.public or state.member_of(user)) else None


def public(state: Snapshot) -> Json:
    arrangement, seats, names = state.arrangement, state.seats, {each.id: each.name for each in state.members}
    unlisted = {each.id for each in [each for each in state.members if each.left][LEAVERS_SHOWN:]} - seats.keys()
    return {
        "type": "state",
        **{name: getattr(state, name) for name in ("id", "version", "name", "status", "evening", "round", "paused")},
        "host": state.host,
        "second_host": state.second_host,
        **arrangement._asdict(),
        "terms": terms(arrangement.rules, arrangement.terms),
        "words": labels.in_words(arrangement),
        "public": state.public,
        "locked": state.locked,
        "starts_at": state.starts_at and state.starts_at.isoformat(),
        "next_round_in_ms": state.due_at and max(0, state.due_at - timing.now_ms()),
        "members": [
            {name: getattr(member, name) for name in SHOWN} | {"table": seats.get(member.id)}
            for member in state.members
            if member.id not in unlisted
        ],
        "more_members": len(unlisted),
        "claims": [
            {"id": each.id, "name": each.name, "member": each.member, "of": names.get(each.member, "")}
            for each in state.claims
        ],
        "tables": msgspec.to_builtins(state.tables),
    }


def private(state: Snapshot, user: int | None) -> Json:
    member = state.member_of(user)
    removed, known = user in state.removed, user is not None and any(each.user == user for each in state.members)
    is_open = state.status != ENDED or not (state.is_kept or state.public)
    may_join = member is None and not removed and is_open and (known or not state.locked)
    claim = next((each.id for each in state.claims if each.user == user), None)
    is_a_host = member is not None and member.id in (state.host, state.second_host)
    is_in_charge = is_a_host or (member is not None and not state.lately_here)
    is_family = member is not None and member.id in state.heirs and not state.public
    return {
        "you": member and member.id,
        "may_join": may_join,
        "may_begin": is_in_charge and state.status == ENDED and not state.is_tournament,
        "may_end": is_in_charge and state.status != ENDED and (is_a_host or is_family),
        "may_appoint": is_a_host and member is not None and state.host not in {*state.lately_here} - {member.id},
        "removed": removed,
        "claim": claim,
    }
