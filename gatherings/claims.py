"""Claims to a row: someone on a new phone says "That's me" of a guest's old one, and a host answers."""

from contextlib import suppress

from django.core.exceptions import ValidationError

from accounts import avatars, names
from accounts.models import User
from accounts.services import choose_avatar, give_nickname, keep_longer
from plumbing.refusal import Refusal
from tables import services as tables
from tables import timing

from . import hosts, people, services, store
from .models import Claim, Gathering, Member

MOST_WAITING = 16


def make(user: User, gathering_id: str, member_id: int | None) -> None:
    """It replaces the user's earlier claim, and None withdraws that. It needs no open door, as a host will decide."""
    with store.changing(gathering_id) as gathering:
        if member_id is None:
            gathering.claims.filter(user=user).delete()
            return
        _check(gathering, user, member_id)
        if gathering.claims.exclude(user=user).count() >= MOST_WAITING:
            raise Refusal("not_eligible", why="too_many_claims")
        # A new id, so that a host never agrees to another row than the one that they were shown.
        gathering.claims.filter(user=user).exclude(member=member_id).delete()
        gathering.claims.get_or_create(user=user, member_id=member_id)
        keep_longer(user)


def answer(user: User, gathering_id: str, claim_id: int, *, agree: bool) -> None:
    with hosts.acting(user, gathering_id) as gathering:
        claim = gathering.claims.select_related("user", "member__user").filter(pk=claim_id).first()
        if claim is None:
            raise Refusal("not_found", why="no_such_claim")
        claim.delete()
        if not agree:
            return
        guest, row = claim.member.user, _check(gathering, claim.user, claim.member_id)
        # Or a second host could push the host out.
        is_hosts = row.pk == gathering.host_id and guest not in (None, user)
        if is_hosts and (claim.user == user or row.present_until > timing.now_ms()):
            raise Refusal("not_eligible", why="host_is_here")
        in_play = list(row.sittings.filter(match__over=False).values_list("match", flat=True))
        _give(gathering, row, claim.user)
    tables.show_new_name(claim.user)
    if guest:
        for table_id in in_play:
            _pass_the_seat(table_id, guest, claim.user)


def _check(gathering: Gathering, user: User, member_id: int) -> Member:
    own = gathering.members.filter(user=user).first()
    if user.is_program or not user.is_active or (own and own.removed):
        raise Refusal("not_eligible", why="removed_from_gathering" if own else "not_for_programs")
    row = gathering.members.claimable().filter(pk=member_id).first()
    if row is None or row == own or gathering.by_staff:
        raise Refusal("not_eligible", why="not_claimable")
    if own and people.played_together(own, row):
        raise Refusal("not_eligible", why="played_together")
    return row


def _give(gathering: Gathering, row: Member, user: User) -> None:
    """The old row stays, with its years and any place as a host."""
    if own := gathering.members.filter(user=user).first():
        people.absorb(gathering, row, own)
    if row.left or row.user_id is None:
        services.refuse_if_full(gathering)
    _dress_as(user, row)
    row.user, row.kept_name = user, user.username
    row.left = row.resting = row.unknown_to_host = False
    row.present_until = timing.now_ms() + services.PRESENT_FOR_MS
    row.save()
    Claim.objects.filter(member=row).delete()


def _dress_as(user: User, row: Member) -> None:
    """A guest who has chosen no nickname or picture gets those that the family knows."""
    nickname = names.nickname_in(row.user.username if row.user else row.kept_name)
    if user.is_guest and nickname and not user.nickname:
        with suppress(ValidationError, Refusal):
            user.username = give_nickname(user, nickname).username
    if user.is_guest and not user.avatar:
        choose_avatar(user, row.user.shown_avatar if row.user else avatars.given_to(row.pk))


def _pass_the_seat(table_id: str, old: User, new: User) -> None:
    """Where that cannot be, a bot plays it out."""
    try:
        tables.join(old, table_id)  # they may have left it
        tables.take_over(new, old, table_id)
    except Refusal:
        with suppress(Refusal):
            tables.expel(old.pk, table_id)
