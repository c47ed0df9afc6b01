"""The forms above the lists. They are the only way from a query string to a query."""

import re
from datetime import UTC, date, datetime, time
from functools import reduce
from operator import or_
from typing import Any

from django import forms
from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts import names
from accounts.mail import addresses
from accounts.models import Case, FormerName, User
from accounts.selectors import holds
from ledger.models import Transfer
from staff.models import StaffAction
from tables.engine.session import STAKES
from tables.models import ID_PATTERN, Seat
from tables.web.labels import RULE_NAMES

ANY = _("Any")
GUEST = ("guest", "khach")
PAID = "paid"
STATUSES = {
    "waiting": _("Waiting"),
    "playing": _("Playing"),
    "finished": _("Payout pending"),
    "settled": _("Settled"),
    "closed": _("Never started"),
    "set_aside": _("Set aside"),
}


class Filters(forms.Form):
    """Subclasses add fields, and a `by_<field>` method for each that gives its condition."""

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        if not self.is_valid():
            return rows.none()
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        return rows.filter(*(getattr(self, f"by_{name}")(value) for name, value in chosen.items()))


class Choice(forms.ChoiceField):
    def __init__(self, choices: dict[Any, Any], *, label: StrOrPromise, unset: StrOrPromise = ANY) -> None:
        super().__init__(label=label, required=False, choices={"": unset, **choices})


class Day(forms.DateField):
    def __init__(self, label: StrOrPromise) -> None:
        super().__init__(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class Person(forms.CharField):
    def __init__(self, label: StrOrPromise) -> None:
        super().__init__(label=label, required=False, max_length=254)
        self.widget.attrs["placeholder"] = _("Name or email")

    def clean(self, value: Any) -> User | None:
        if not (typed := super().clean(value)):
            return None
        owner = addresses.owner_of(typed)
        found = User.objects.filter(email=typed.lower()) if "@" in typed else User.objects.named(typed)
        found = found or User.objects.filter(former_names__key=names.key(typed)).distinct()
        alike = (
            [owner] if owner else list(found or User.objects.filter(plain_name=names.plain(typed)).order_by("pk")[:5])
        )
        if len(alike) == 1:
            return alike[0]
        if alike:
            choices = ", ".join(each.username for each in alike)
            raise forms.ValidationError(
                gettext("Type it with its accents, as it could be: %(choices)s") % {"choices": choices}
            )
        raise forms.ValidationError(gettext("Nobody has that name or email. Search under Players."))


class TableId(forms.CharField):
    def __init__(self) -> None:
        super().__init__(label=_("Table"), required=False, max_length=200)
        self.widget.attrs["placeholder"] = _("Id or link")

    def clean(self, value: Any) -> str:
        typed: str = super().clean(value)
        in_a_link = re.search(f"/tables/(?:table/)?({ID_PATTERN})\\b", typed.lower())
        return in_a_link[1] if in_a_link else typed.lower()


class PlayerFilters(Filters):
    q = forms.CharField(label=_("Name or email"), required=False, max_length=254, widget=forms.SearchInput)
    show = Choice(
        {
            "suspended": _("Suspended"),
            "staff": _("Staff"),
            "guests": _("Guests"),
            "programs": _("Programs"),
            "deleted": _("Deleted"),
        },
        unset=_("Registered, or all in a search"),
        label=_("Show"),
    )

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        rows = super().narrow(rows)
        return (
            rows if self.cleaned_data.get("show") or self.cleaned_data.get("q") else rows.filter(wallet__isnull=False)
        )

    def by_q(self, typed: str) -> Q:
        """A guest is named in the language in which they came."""
        words = names.plain(typed).split()
        ways = (GUEST if word in GUEST else (word,) for word in words)
        now = Q(*(reduce(or_, (Q(holds("search_text", each)) for each in alike)) for alike in ways))
        formerly = FormerName.objects.filter(*(holds("plain", word) for word in words))
        return now | Q(pk__in=formerly.values("user")) if words else now

    def by_show(self, which: str) -> Q:
        return {
            "suspended": Q(is_active=False, deleted_at=None),
            "staff": Q(is_staff=True),
            "guests": Q(wallet=None, owner=None),
            "programs": Q(owner__isnull=False),
            "deleted": Q(deleted_at__isnull=False),
        }[which]


class TransferFilters(Filters):
    player = Person(_("Player"))
    kind = Choice(dict(Transfer.Kind.choices), label=_("Kind"))
    table = TableId()
    since = Day(_("First day"))
    until = Day(_("Last day"))

    def clean(self) -> None:
        if (self.cleaned_data.get("since") or date.min) > (self.cleaned_data.get("until") or date.max):
            self.add_error("until", gettext("This is before the first day."))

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
    player = Person(_("Player"))
    rival = Person(_("Together with"))
    status = Choice(STATUSES, label=_("Status"))
    stake = Choice(
        {stake: f"{stake:,}" if stake else _("Free") for stake in STAKES} | {PAID: _("Played for chips")},
        label=_("Stake"),
    )
    rules = Choice(RULE_NAMES, label=_("Rules"))
    scoring = Choice(
        {"winner": _("For the winner"), "places": _("For places"), "cards": _("By cards")}, label=_("Scoring")
    )

    def by_table(self, table_id: str) -> Q:
        return Q(pk=table_id)

    def by_player(self, player: User) -> Q:
        return Q(pk__in=Seat.objects.filter(user=player).values("table"))

    by_rival = by_player

    def by_status(self, status: str) -> Q:
        # Nearly all are settled. Put this way, they are read newest first and not fetched by status and sorted.
        return ~Q(status__in=sorted(STATUSES.keys() - {status})) if status == "settled" else Q(status=status)

    def by_stake(self, stake: str) -> Q:
        played = Exists(Seat.objects.filter(table=OuterRef("pk"), deals__gt=0))
        return Q(played, stake__gt=0) if stake == PAID else Q(stake=stake)

    def by_rules(self, rules: str) -> Q:
        return Q(rules=rules)

    def by_scoring(self, scoring: str) -> Q:
        return Q(scoring=scoring)


class LogFilters(Filters):
    staff = Person(_("Staff member"))
    player = Person(_("Player"))
    kind = Choice(dict(StaffAction.Kind.choices), label=_("Action"))

    def by_staff(self, staff: User) -> Q:
        return Q(staff=staff)

    def by_player(self, player: User) -> Q:
        return Q(player=player)

    def by_kind(self, kind: str) -> Q:
        return Q(kind=kind)


class FlowFilters(forms.Form):
    days = Choice(
        {1: _("A day"), 7: _("A week"), 30: _("30 days")}, label=_("One account is younger than"), unset=_("Any age")
    )


class GatheringFilters(Filters):
    q = forms.CharField(label=_("Name or link"), required=False, max_length=254)
    status = Choice({"open": _("Between rounds"), "playing": _("Playing"), "ended": _("Ended")}, label=_("Status"))
    kind = Choice({"private": _("Private"), "public": _("Public"), "staff": _("By staff")}, label=_("Kind"))

    def by_q(self, typed: str) -> Q:
        return Q(pk__in=re.findall(ID_PATTERN, typed.lower())) | Q(search_text__contains=names.plain(typed))

    def by_status(self, status: str) -> Q:
        return Q(status=status)

    def by_kind(self, kind: str) -> Q:
        return Q(by_staff=True) if kind == "staff" else Q(public=kind == "public")


class CaseFilters(Filters):
    show = Choice({"closed": _("Closed"), "all": _("All")}, label=_("Show"), unset=_("Waiting"))
    kind = Choice(dict(Case.Kind.choices), label=_("Kind"))
    player = Person(_("Player"))

    def narrow(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        rows = super().narrow(rows)
        return rows if self.cleaned_data.get("show") else rows.filter(closed_at=None)

    def by_show(self, which: str) -> Q:
        return Q(closed_at__isnull=False) if which == "closed" else Q()

    def by_kind(self, kind: str) -> Q:
        return Q(kind=kind)

    def by_player(self, player: User) -> Q:
        return Q(subject=player)
