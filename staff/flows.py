"""Who has won the most from whom.

Summing the sessions' net payments over all history takes seconds on a large site. So `fold` keeps running totals,
and `largest` adds the sessions that have ended since: the report is exact however long ago `fold` ran.
"""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from ledger.audit import snapshot
from tables.models import SET_ASIDE, Table

from .models import FlowMark, PairFlow

SHOWN = 50
BATCH = 200  # sessions a transaction, so that no move waits long for the database
MARGIN = timedelta(minutes=5)  # for a session's end to be committed, whichever machine's clock timed it
BEGINNING, END = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)

# CROSS JOIN fixes SQLite's order of tables, so that it starts from the index on `ended_at`.
_PAIRS = """
    SELECT a.user_id AS low, b.user_id AS high, SUM(COALESCE(up.chips, 0) - COALESCE(down.chips, 0)) AS chips,
        COUNT(*) AS shared,
        MAX(CASE WHEN x.registered_at > y.registered_at THEN x.registered_at ELSE y.registered_at END) AS newest
    FROM tables_table t CROSS JOIN tables_seat a CROSS JOIN tables_seat b
        CROSS JOIN accounts_user x CROSS JOIN accounts_user y
        LEFT JOIN tables_netpayment up ON up.table_id = t.id AND up.payer = a.number AND up.payee = b.number
        LEFT JOIN tables_netpayment down ON down.table_id = t.id AND down.payer = b.number AND down.payee = a.number
    WHERE t.ended_at > %(after)s AND t.ended_at <= %(until)s AND t.stake > 0
        AND a.table_id = t.id AND b.table_id = t.id AND a.user_id < b.user_id AND a.deals > 0
        AND x.id = a.user_id AND y.id = b.user_id
    GROUP BY a.user_id, b.user_id
"""
_FOLD = f"""
    INSERT INTO tienlen_site_pairflow AS kept (low, high, chips, shared, newest) {_PAIRS}
    ON CONFLICT (low, high) DO UPDATE SET chips = kept.chips + excluded.chips, shared = kept.shared + excluded.shared
"""
_LARGEST = f"""
    WITH recent AS ({_PAIRS})
    SELECT * FROM (
        SELECT recent.low, recent.high, recent.chips + COALESCE(kept.chips, 0) AS chips,
            recent.shared + COALESCE(kept.shared, 0) AS shared
        FROM recent LEFT JOIN tienlen_site_pairflow kept ON kept.low = recent.low AND kept.high = recent.high
        WHERE recent.newest >= %(newer_than)s
        UNION ALL
        SELECT * FROM (
            SELECT low, high, chips, shared FROM tienlen_site_pairflow kept
            WHERE newest >= %(newer_than)s
                AND NOT EXISTS (SELECT 1 FROM recent WHERE recent.low = kept.low AND recent.high = kept.high)
            ORDER BY ABS(chips) DESC LIMIT %(shown)s
        ) AS unchanged
    ) AS pairs
    WHERE chips <> 0 ORDER BY ABS(chips) DESC, low, high LIMIT %(shown)s
"""


class Flow(NamedTuple):
    giver: User
    taker: User
    chips: int
    shared: int


def largest(*, younger_than: timedelta | None = None) -> list[Flow]:
    """The largest net flows; with an age, only of pairs in which one account is younger than that."""
    newer_than = timezone.now() - younger_than if younger_than else BEGINNING
    with snapshot(), connection.cursor() as cursor:
        after = FlowMark.objects.values_list("counted_until", flat=True).first() or BEGINNING
        cursor.execute(_LARGEST, {"shown": SHOWN, **_times(after=after, until=END, newer_than=newer_than)})
        pairs = cursor.fetchall()
    users = User.objects.in_bulk({user for pair in pairs for user in pair[:2]})
    return [
        Flow(users[low if chips > 0 else high], users[high if chips > 0 else low], abs(chips), shared)
        for low, high, chips, shared in pairs
    ]


def fold() -> None:
    """Add the sessions settled since last time to the running totals. It may be interrupted, or run twice at once."""
    until = timezone.now() - MARGIN
    # Net payments are written at the payout, so the totals must stop short of a session that is still owed.
    owed = Table.objects.filter(status__in=("finished", SET_ASIDE)).values_list("ended_at", flat=True)
    until = min([until, *(ended - timedelta(microseconds=1) for ended in owed if ended)])
    FlowMark.objects.get_or_create(pk=1, defaults={"counted_until": BEGINNING})
    while _fold_batch(until):
        pass


@transaction.atomic
def forget() -> None:
    """Drop the running totals, which would miss a session that was dated before them."""
    FlowMark.objects.update(counted_until=BEGINNING)
    PairFlow.objects.all().delete()


@transaction.atomic
def _fold_batch(until: datetime) -> bool:
    after = FlowMark.objects.select_for_update().get().counted_until
    if after >= until:
        return False
    ends = Table.objects.filter(ended_at__gt=after, ended_at__lte=until).order_by("ended_at")
    until = ends.values_list("ended_at", flat=True)[BATCH - 1 :].first() or until
    with connection.cursor() as cursor:
        cursor.execute(_FOLD, _times(after=after, until=until))
    FlowMark.objects.update(counted_until=until)
    return True


def _times(**times: datetime) -> dict[str, Any]:
    return {name: connection.ops.adapt_datetimefield_value(time) for name, time in times.items()}
