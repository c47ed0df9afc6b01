"""The forms above the lists. They are the only way from a query string to a query."""

import re
from datetime import UTC, date, datetime, time
from typing import Any

from django import forms
from django.db.models import Max, Min, Q, QuerySet

from accounts import names
from accounts.models import User
from ledger.models import Transfer
from tables.engine.scorings import SCORINGS
from tables.engine.session import STAKES
from tables.models import ID_PATTERN, Seat
from tables.web.template_tags import RULE_NAMES

from ..models import StaffAction

STATUSES = {
    "waiting": "Waiting",
    "playing": "Playing",
    "finished": "Payout pending",
    "settled": "Settled",
    "closed": "Never started",
    "set_aside": "Set aside",
}


class Filters(forms.Form):
    """Subclasses add fields, and a `by_<field>` method for each that gives its condition."""

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        if not self.is_valid():
            return rows.none()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        return rows.filter(*(getattr(self, f"by_{name}")(value) for name, value in chosen.items()))


class Choice(forms.ChoiceField):
    def __init__(self, choices: dict[Any, Any], *, label: str | None = None, unset: str = "Any") -> None:
        super().__init__(label=label, required=False, choices={"": unset, **choices})


class Day(forms.DateField):
    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class Person(forms.CharField):
    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, max_length=254)
        self.widget.attrs["placeholder"] = "Name or email"

    def clean(self, value: Any) -> User | None:
        if not (typed := super().clean(value)):
            return None
        found = User.objects.filter(email=typed.lower()) if "@" in typed else User.objects.named(typed)
        if person := found.first():
            return person
        raise forms.ValidationError("Nobody has exactly that name or email. Search under Players.")


class TableId(forms.CharField):
    def __init__(self) -> None:
        super().__init__(label="Table", required=False, max_length=200)
        self.widget.attrs["placeholder"] = "Id or link"

    def clean(self, value: Any) -> str:
        typed: str = super().clean(value)
        return typed.lower().split("/tables/")[-1].split("/")[0]


class PlayerFilters(Filters):
    q = forms.CharField(label="Name or email", required=False, max_length=254, widget=forms.SearchInput)
    show = Choice(
        {"suspended": "Suspended", "staff": "Staff", "guests": "Guests", "programs": "Programs", "deleted": "Deleted"},
        unset="Registered",
    )

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        rows = super().narrow(rows)
        return rows if self.cleaned_data.get("show") else rows.filter(wallet__isnull=False)

    def by_q(self, typed: str) -> Q:
        return Q(*(Q(search_text__contains=word) for word in names.plain(typed).split()))

    def by_show(self, which: str) -> Q:
        return {
            "suspended": Q(is_active=False, deleted_at=None),
            "staff": Q(is_staff=True),
            "guests": Q(wallet=None, owner=None),
            "programs": Q(owner__isnull=False),
            "deleted": Q(deleted_at__isnull=False),
        }[which]


class TransferFilters(Filters):
    player = Person("Player")
    kind = Choice(dict(Transfer.Kind.choices))
    table = TableId()
    since = Day("First day")
    until = Day("Last day")

    def clean(self) -> None:
        if (self.cleaned_data.get("since") or date.min) > (self.cleaned_data.get("until") or date.max):
            self.add_error("until", "This is before the first day.")

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        rows = super().narrow(rows)
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if self.errors or not (since or until):
            return rows
        # Given the ids that the days span, the database reads in order of id. Without, it sorts all the days' rows.
        days = Transfer.objects.filter(self.by_since(since or date.min), self.by_until(until or date.max))
        ids = days.aggregate(first=Min("pk", default=0), last=Max("pk", default=0))
        return rows.filter(pk__range=(ids["first"], ids["last"]))

    def by_player(self, player: User) -> Q:
        return Q(source=player.wallet_id) | Q(target=player.wallet_id) if player.wallet_id else Q(pk__in=[])

    def by_kind(self, kind: str) -> Q:
        return Q(kind=kind)

    def by_table(self, table_id: str) -> Q:
        return Q(table=table_id)

    def by_since(self, day: date) -> Q:
        return Q(at__gte=datetime.combine(day, time.min, UTC))

    def by_until(self, day: date) -> Q:
        return Q(at__lte=datetime.combine(day, time.max, UTC))


class TableFilters(Filters):
    table = TableId()
    player = Person("Player")
    rival = Person("Together with")
    status = Choice(STATUSES)
    stake = Choice({stake: f"{stake:,}" if stake else "Free" for stake in STAKES})
    rules = Choice(RULE_NAMES)
    scoring = Choice({name: name.capitalize() for name in SCORINGS})

    def by_table(self, table_id: str) -> Q:
        return Q(pk=table_id)

    def by_player(self, player: User) -> Q:
        return Q(pk__in=Seat.objects.filter(user=player).values("table"))

    by_rival = by_player

    def by_status(self, status: str) -> Q:
        # Nearly all are settled. Put this way, they are read newest first and not fetched by status and sorted.
        return ~Q(status__in=sorted(STATUSES.keys() - {status})) if status == "settled" else Q(status=status)

    def by_stake(self, stake: str) -> Q:
        return Q(stake=stake)

    def by_rules(self, rules: str) -> Q:
        return Q(rules=rules)

    def by_scoring(self, scoring: str) -> Q:
        return Q(scoring=scoring)


class LogFilters(Filters):
    staff = Person("Staff member")
    player = Person("Player")
    kind = Choice(dict(StaffAction.Kind.choices), label="Action")

    def by_staff(self, staff: User) -> Q:
        return Q(staff=staff)

    def by_player(self, player: User) -> Q:
        return Q(player=player)

    def by_kind(self, kind: str) -> Q:
        return Q(kind=kind)


class FlowFilters(forms.Form):
    days = Choice({1: "A day", 7: "A week", 30: "30 days"}, label="One account is younger than", unset="Any age")


class GatheringFilters(Filters):
    q = forms.CharField(label="Name or link", required=False, max_length=254)
    status = Choice({"open": "Open", "playing": "Playing", "ended": "Ended"})
    kind = Choice({"private": "Private", "public": "Public", "staff": "By staff"})

    def by_q(self, typed: str) -> Q:
        return Q(pk__in=re.findall(ID_PATTERN, typed.lower())) | Q(search_text__contains=names.plain(typed))

    def by_status(self, status: str) -> Q:
        return Q(status=status)

    def by_kind(self, kind: str) -> Q:
        return Q(by_staff=True) if kind == "staff" else Q(public=kind == "public")
