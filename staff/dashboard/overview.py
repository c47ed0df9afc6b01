"""The figures on the first page."""

import json
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Count, DateField, F, Func, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext

from accounts.mail import outbox
from accounts.models import OutgoingMail, User
from accounts.moderation import reports
from accounts.services import ONLINE_WITHIN
from ledger.audit import snapshot
from ledger.models import Account, Transfer
from plumbing import site_info
from staff.models import AuditRun
from tables import selectors
from tables.clock import heartbeats
from tables.engine.session import STAKES
from tables.models import SET_ASIDE, Table

DAYS = 30


class Chart(NamedTuple):
    title: str
    by_day: dict[date, int]

    @property
    def total(self) -> int:
        return sum(self.by_day.values())

    @property
    def data(self) -> str:
        bars = {
            "label": self.title,
            "data": list(self.by_day.values()),
            "backgroundColor": "var(--color-primary-600)",
        }
        return json.dumps({"labels": [date_format(day, "j M") for day in self.by_day], "datasets": [bars]})

    @property
    def options(self) -> str:
        axis = {"border": {"display": False}, "grid": {"display": False}}
        scales = {
            "x": axis | {"ticks": {"maxTicksLimit": 5, "maxRotation": 0, "color": "#808893"}},
            "y": axis | {"beginAtZero": True, "ticks": {"maxTicksLimit": 4, "precision": 0, "color": "#808893"}},
        }
        plain = {"animation": False, "maintainAspectRatio": False, "locale": "en"}
        return json.dumps(plain | {"plugins": {"legend": {"display": False}}, "scales": scales})


def figures(may: Callable[[str], bool]) -> dict[str, Any]:
    """The parts that someone's permissions cover, all as of one instant so that the chips add up."""
    parts = {
        "ledger.view_transfer": ("books", books),
        "tienlen_site.view_auditrun": ("audit", latest_audit),
        "accounts.view_user": ("people", people),
        "tables.view_table": ("play", play),
        "accounts.view_case": ("queue", queue),
        "plumbing.view_siteinfo": ("backup", backup),
    }
    with snapshot():
        return {name: read() for permission, (name, read) in parts.items() if may(permission)}


def books() -> dict[str, Any]:
    held = Account.objects.aggregate(
        **{kind: Sum("balance", filter=Q(kind=kind), default=0) for kind in ("wallet", "escrow", "house")}
    )
    issued = [(kind, _issued(kind)) for kind in (Transfer.Kind.WELCOME, Transfer.Kind.REFILL)]
    issued += [(kind, _issued_by_staff(kind)) for kind in (Transfer.Kind.ADJUSTMENT, Transfer.Kind.REVERSAL)]
    return {**held, "issued": issued, "total": sum(amount for _, amount in issued)}


def latest_audit() -> dict[str, Any]:
    run = AuditRun.objects.order_by("-at").first()
    return {"run": run, "late": run is not None and timezone.now() - run.at > 2 * AuditRun.EVERY}


def queue() -> dict[str, Any]:
    return {"waiting": reports.waiting().count()}


def backup() -> dict[str, Any]:
    info, made = site_info.read(), settings.TIENLEN_BACKUPS_KEPT > 0
    late = info.backed_up_at is None or info.backup_is_late or bool(info.backup_failure)
    return {"made": made, "at": info.backed_up_at, "late": late, "failure": info.backup_failure}


def people() -> dict[str, Any]:
    online = User.objects.filter(last_seen__gte=timezone.now() - ONLINE_WITHIN, is_active=True)
    sign_ups = _by_day(User.objects.all(), "registered_at").annotate(count=Count("*"))
    return {
        **online.aggregate(online=Count("pk"), guests=Count("pk", filter=Q(wallet=None, owner=None))),
        "has_mail_server": outbox.has_server(),
        "unsent_mail": OutgoingMail.objects.filter(due_at__isnull=False).exclude(trouble="").count(),
        "charts": [_chart(gettext("Sign-ups"), {row["day"]: row["count"] for row in sign_ups})],
    }


def play() -> dict[str, Any]:
    live = selectors.attended_tables().values_list("stake", "status").annotate(count=Count("*"))
    counts = {(stake, status): count for stake, status, count in live}
    ended = list(
        _by_day(Table.objects.all(), "ended_at").annotate(
            count=Count("*"), buy_ins=Sum(F("stake") * F("buy_in_stakes") * F("size"))
        )
    )
    return {
        "stakes": [(stake, counts.get((stake, "waiting"), 0), counts.get((stake, "playing"), 0)) for stake in STAKES],
        "live": sum(counts.values()),
        "overdue": selectors.overdue_payouts().count(),
        "set_aside": Table.objects.filter(status=SET_ASIDE).count(),
        **heartbeats.pulse()._asdict(),
        "charts": [
            _chart(gettext("Sessions"), {row["day"]: row["count"] for row in ended}),
            _chart(gettext("Chips staked"), {row["day"]: row["buy_ins"] for row in ended}),
        ],
    }


def _issued(kind: Transfer.Kind) -> int:
    total: int = Transfer.objects.filter(kind=kind).aggregate(total=Sum("amount", default=0))["total"]
    return total


def _issued_by_staff(kind: Transfer.Kind) -> int:
    """Staff take chips as well as give them."""
    given = Q(source__kind=Account.Kind.MINT)
    sums: dict[str, int] = Transfer.objects.filter(kind=kind).aggregate(
        given=Sum("amount", filter=given, default=0), taken=Sum("amount", filter=~given, default=0)
    )
    return sums["given"] - sums["taken"]


def _by_day(rows: QuerySet[Any], column: str) -> QuerySet[Any, dict[str, Any]]:
    now = timezone.now()
    start = now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=DAYS - 1)
    # Both databases have DATE. TruncDate would make SQLite call into Python for each row.
    day = Func(column, function="DATE", output_field=DateField())
    return rows.filter(**{f"{column}__gte": start}).values(day=day)


def _chart(title: str, amounts: Mapping[date, int]) -> Chart:
    days = (timezone.now().date() - timedelta(days=ago) for ago in reversed(range(DAYS)))
    return Chart(title, {day: amounts.get(day, 0) for day in days})
