"""The difference between two states of a gathering, which following.js applies."""

from gatherings.snapshot import Snapshot
from tables.web.serializers import Json

from . import serializers

LISTS = ("members", "tables")
PASSING = ("version", "next_round_in_ms", "more_members")


def between(old: Snapshot, new: Snapshot) -> Json | None:
    """None where more has changed than its members and its tables' results."""
    before, after = serializers.public(old), serializers.public(new)
    if old.due_at != new.due_at or any(before[name] != after[name] for name in after.keys() - {*LISTS, *PASSING}):
        return None
    # One result moves many places, so those go as a list.
    members, tables = (_changed(before[name], after[name]) for name in LISTS)
    return {
        "type": "changes",
        **{name: after[name] for name in PASSING},
        "order": [member["id"] for member in after["members"]],
        "places": [member["place"] for member in after["members"]],
        "members": members,
        "tables": tables,
    }


def _changed(old: list[Json], new: list[Json]) -> list[Json]:
    """Of each item that is new or different, its id and the fields that are."""
    known, found = {item["id"]: item for item in old}, []
    for item in new:
        was = known.get(item["id"], {})
        if fields := {name: value for name, value in item.items() if name != "place" and was.get(name, ...) != value}:
            found.append({"id": item["id"], **fields})
    return found
