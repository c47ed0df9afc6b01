"""Making and playing challenges, and what becomes of a player's entries when their account changes."""

import secrets
from contextlib import suppress
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Case, F, When
from django.utils.translation import get_language

from accounts.models import User
from accounts.services import keep_longer
from plumbing import dates
from plumbing.db.batches import delete_in_batches
from plumbing.refusal import Refusal
from practice.models import Challenge, Entry
from tables import services as tables
from tables import timing
from tables.bots import levels
from tables.engine.games import Game
from tables.engine.shuffle import SECRET_BYTES
from tables.models import Table
from tables.state import TableState
from tables.storage import store

DAYS_KEPT_OPEN = 366


def daily(game: Game, day: date | None = None) -> Challenge:
    """Its secret is drawn when somebody first asks, so nobody can know a day's cards before it."""
    today = timing.today()
    if not 0 <= (today - (day := day or today)).days <= DAYS_KEPT_OPEN:
        raise Refusal("not_found")
    key = {"date": day, "rules": game.rules, "scoring": game.scoring}
    return Challenge.objects.filter(**key).first() or Challenge.objects.get_or_create(_fresh(), **key)[0]


def create(user: User, game: Game) -> Challenge:
    """One that its maker has not begun is given again, so a double tap makes one."""
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        key = {"maker": user, "rules": game.rules, "scoring": game.scoring}
        return Challenge.objects.filter(**key, entries=None).first() or Challenge.objects.create(**key, **_fresh())


@transaction.atomic
def play(user: User, challenge: Challenge) -> TableState:
    """The user's table, which the first call makes."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # a second device waits here
    if entry := challenge.entries.filter(user=user).first():
        if (state := store.read(entry.table_id)).status != "playing":
            raise Refusal("not_eligible", why="challenge_is_played")
        return state
    state = tables.open_preset(
        user, rules=challenge.rules, terms=challenge.terms, source=bytes(challenge.secret), bots=levels.STRONGEST
    )
    on_its_day = challenge.date in (None, timing.today())
    challenge.entries.create(user=user, table_id=state.id, counts=on_its_day and not user.is_program)
    Challenge.objects.filter(pk=challenge.pk, par=None, par_due_at=None).update(par_due_at=timing.now_ms())
    keep_longer(user)
    return state


def score(*, state: TableState, **signal: Any) -> None:
    """Hears `table_settled`, inside the transaction that settles the table."""
    if state.source is None or state.ending != "won":
        return
    for entry in Entry.objects.filter(table=state.id).select_related("challenge"):
        is_news = entry.challenge.maker_id not in (None, entry.user_id) and entry.counts
        Entry.objects.filter(pk=entry.pk).update(points=state.points[0], finished_at=dates.now(), is_news=is_news)


def mark_read(user: User, challenge: Challenge) -> None:
    news = challenge.entries.filter(is_news=True)
    if challenge.maker_id == user.pk and news.exists():
        news.update(is_news=False)


def carry_over(guest: User, account: User) -> None:
    """One person has one attempt: where both have one, the account's stays, unless only the guest's is finished."""
    Challenge.objects.filter(maker=guest).update(maker=account)
    for entry in guest.challenge_entries.all():
        owns = account.challenge_entries.filter(challenge=entry.challenge_id)
        with transaction.atomic():
            # Tables are locked before users.
            both = Table.objects.filter(pk__in=[entry.table_id, *owns.values_list("table", flat=True)])
            list(both.select_for_update(no_key=True).order_by("pk").values("pk"))
            User.objects.select_for_update(no_key=True).get(pk=account.pk)
            if own := owns.first():
                _drop(own if own.points is None and entry.points is not None else entry)
            if owns.exists():
                continue
            with suppress(Refusal):
                tables.take_over(account, guest, entry.table_id)
            Entry.objects.filter(pk=entry.pk).update(user=account)


def forget(user: User) -> None:
    for entry in user.challenge_entries.filter(points=None):
        _drop(entry)
    delete_in_batches(user.challenge_entries.all())
    Challenge.objects.filter(maker=user).update(maker=None)


def own_data(user: User) -> list[dict[str, Any]]:
    about = {name: F(f"challenge__{name}") for name in ("date", "rules", "scoring")}
    par = Case(When(points__isnull=False, then="challenge__par"))
    entries = user.challenge_entries.order_by("pk")
    return list(map(dict, entries.values("challenge", "table", "points", "counts", "finished_at", par=par, **about)))


def _drop(entry: Entry) -> None:
    with suppress(Refusal):
        tables.stop(entry.table_id)
    entry.delete()


def _fresh() -> dict[str, Any]:
    return {
        "id": tables.unused_id(Challenge),
        "secret": secrets.token_bytes(SECRET_BYTES),
        "language": get_language() or "",
    }
