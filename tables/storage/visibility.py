"""Who may look at a table. Its id is enough, unless its cards are preset: others may yet be dealt the same."""

from plumbing.refusal import Refusal
from tables.models import Table
from tables.signals import preset_table_asked_for
from tables.state import TableState

from . import store


def may_see(state: TableState, user: int | None) -> bool:
    if state.source is None or state.seat_of(user) is not None:
        return True
    return user is not None and any(yes for _, yes in preset_table_asked_for.send(Table, table_id=state.id, user=user))


def read(table_id: str, user: int | None) -> TableState:
    """For whatever shows a table's cards. Raises Refusal."""
    state = store.read(table_id)
    if not may_see(state, user):
        raise Refusal("not_eligible", why="sealed")
    return state
