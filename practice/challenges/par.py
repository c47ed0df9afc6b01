"""Par: what the expert scores in the player's seat. A task works it out once, when somebody first plays."""

from msgspec.structs import replace

from practice.models import Challenge
from tables import state as states
from tables import timing
from tables.bots import expert_process, levels
from tables.engine.deal import Move
from tables.engine.terms import Terms
from tables.engine.view import seat_view
from tables.state import TableState
from tables.steps import Moment, Pace, play, preset, seating
from tables.storage import records

TASK = "practice.par"
RETRY_MS = 15_000
MOMENT = Moment(0, Pace(turn=1, bot=0, pause=0))


def claim_next() -> str | None:
    """The challenge whose task is to be sent, or sent again."""
    now = timing.now_ms()
    waiting = Challenge.objects.filter(par_due_at__isnull=False)
    # One that is due later than a claim can last is from before the date was set back.
    due = waiting.exclude(par_due_at__range=(now + 1, now + RETRY_MS)).order_by("par_due_at")
    first = due.values_list("pk", flat=True).first()
    return first if first and due.filter(pk=first).update(par_due_at=now + RETRY_MS) else None


def work_out(challenge_id: str) -> None:
    """Raises `expert_process.Gone`. After a fault it is tried again only when somebody else begins to play."""
    waiting = Challenge.objects.filter(pk=challenge_id, par=None)
    for challenge in waiting.all():
        try:
            points, deals = expert_process.ask(experts_play, challenge.rules, challenge.terms, bytes(challenge.secret))
        except expert_process.Gone:
            raise
        except Exception:
            waiting.update(par_due_at=None)
            raise
        waiting.update(par=points, par_deals=deals, par_due_at=None)


def experts_play(rules: str, terms: Terms, source: bytes) -> tuple[int, list[records.Json]]:
    """Seat 0's points, and the records. It takes a real table's steps, so the other seats answer as they do there."""
    state = states.empty(table_id="0par000000", stake=0, rules=rules, private=True, terms=terms, next_secret=b"")
    state = seating.seat_bots(replace(state, source=source), MOMENT, level=levels.STRONGEST)
    deals = []
    while state.status == "playing":
        state = play.start_deal(state, MOMENT, next_secret=b"")
        while state.turn:
            state = play.act(state, MOMENT, turn=state.turn.id, move=_experts_move(state))
        assert state.deal is not None
        assert state.shuffle is not None
        deals.append(records.of_deal(state.deal_number, state.deal, state.shuffle, state.payments[-1], state.rule_set))
    return state.points[0], deals


def _experts_move(state: TableState) -> Move:
    assert state.deal is not None
    assert state.mover is not None
    view = seat_view(state.rule_set, state.deal, state.mover)
    return Move(state.mover, levels.choose(levels.STRONGEST, view, preset.bots_seed(state)), "bot")
