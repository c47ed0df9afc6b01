"""What staff do. Each action is logged in its own transaction, or raises ValidationError and changes nothing."""

from functools import partial
from typing import Any
from uuid import UUID

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.urls import reverse as path_of
from django.utils.translation import gettext

from accounts.models import User
from gatherings import hosts
from gatherings import people as gathering_people
from gatherings import services as gatherings
from gatherings.models import ENDED, Gathering, Member
from ledger import services as ledger
from ledger.models import Account, Transfer
from plumbing import site_info
from plumbing.refusal import Refusal
from staff.groups import PERMISSIONS, SUPERUSERS
from staff.models import StaffAction
from tables import services
from tables.models import OPEN
from tables.storage import quarantine, store
from tables.web import refusals
from tables.web.labels import chips

Kind = StaffAction.Kind


@transaction.atomic
def adjust(staff: User, player: User, *, amount: int, reason: str, key: UUID) -> Transfer:
    """Give chips, or take them with a negative amount. The same key again is the same adjustment."""
    return _move(staff, player, Transfer.Kind.ADJUSTMENT, key=f"adjustment:{key.hex}", amount=amount, reason=reason)


@transaction.atomic
def reverse(staff: User, adjustment: Transfer, *, reason: str) -> Transfer:
    """Undo an adjustment, once however often it is asked."""
    if adjustment.kind != Transfer.Kind.ADJUSTMENT:
        raise ValidationError(gettext("Only an adjustment can be reversed."))
    gave = adjustment.source.kind == Account.Kind.MINT
    player = User.objects.get(wallet=adjustment.target if gave else adjustment.source)
    amount = -adjustment.amount if gave else adjustment.amount
    return _move(staff, player, Transfer.Kind.REVERSAL, key=reversal_key(adjustment.pk), amount=amount, reason=reason)


def was_made(key: UUID) -> bool:
    return Transfer.objects.filter(key=f"adjustment:{key.hex}").exists()


def reversal_key(adjustment_id: int) -> str:
    return f"reversal:{adjustment_id}"


def overdraft(player: User, *, balance: int, taken: int) -> ValidationError:
    return ValidationError(
        gettext("%(name)s has %(balance)s chips in their wallet, so %(taken)s cannot be taken.")
        % {"name": player.username, "balance": chips(balance), "taken": chips(taken)}
    )


@transaction.atomic
def set_suspended(staff: User, player: User, *, suspended: bool, reason: str, detail: str = "") -> None:
    """Web processes close the player's sockets by themselves, and the clock plays a seat that is in play."""
    player = held(player)
    if player == staff:
        raise ValidationError(gettext("You cannot suspend yourself."))
    if player.is_staff and not staff.is_superuser:
        raise ValidationError(gettext("Only a superuser can suspend or restore staff."))
    if player.is_active == suspended:
        User.objects.filter(pk=player.pk).update(is_active=not suspended, suspension_reason=reason if suspended else "")
        transaction.on_commit(partial(gathering_people.announce, player))
        for each in (player, *player.programs.all()) if suspended else ():
            transaction.on_commit(partial(services.leave_if_waiting, each))
        kind = Kind.SUSPEND if suspended else Kind.RESTORE
        StaffAction.objects.create(staff=staff, kind=kind, player=player, detail=detail, reason=reason)


@transaction.atomic
def set_role(staff: User, player: User, *, group: str, reason: str) -> None:
    """Put a player in one of the groups, make them a superuser, or with none take the dashboard from them."""
    player = held(player)
    if player == staff:
        raise ValidationError(gettext("You cannot change your own role."))
    if not player.is_registered:
        raise ValidationError(gettext("A guest or a program cannot be staff. Ask the person to sign up first."))
    before = role_of(player)
    player.is_staff, player.is_superuser = bool(group), group == SUPERUSERS
    player.save(update_fields=["is_staff", "is_superuser"])
    player.groups.set(Group.objects.filter(name=group))
    if (after := role_of(player)) != before:
        StaffAction.objects.create(
            staff=staff, kind=Kind.ROLE, player=player, detail=f"{before} → {after}", reason=reason
        )


@transaction.atomic
def reset_link(staff: User, player: User, *, reason: str) -> str:
    """The path at which a player can choose a new password, once, within three days."""
    player = held(player)
    if not player.is_registered:
        raise ValidationError(gettext("A guest or a program has no password."))
    if player.is_staff and not staff.is_superuser:
        raise ValidationError(gettext("Only a superuser can reset the password of staff."))
    StaffAction.objects.create(staff=staff, kind=Kind.RESET_LINK, player=player, reason=reason)
    parts = [user_pk_to_url_str(player), default_token_generator.make_token(player)]
    return path_of("account_reset_password_from_key", args=parts)


def role_of(player: User) -> str:
    if not player.is_staff:
        return "Guest" if player.is_guest else f"Program of {player.owner}" if player.owner else "Player"
    if player.is_superuser:
        return SUPERUSERS
    return ", ".join(sorted(group.name for group in player.groups.all() if group.name in PERMISSIONS)) or "Staff"


def stop_table(staff: User, table_id: str, *, reason: str) -> bool:
    """False where it had ended already. The worker pays out, as after any session."""
    try:
        with transaction.atomic():
            if store.read(table_id, lock=True).status not in OPEN:
                return False
            services.stop(table_id)
            StaffAction.objects.create(staff=staff, kind=Kind.STOP, table=table_id, reason=reason)
    except (store.Unreadable, store.Broken) as failure:
        quarantine.put(table_id, f"Staff could not stop it: {failure.cause}")
        # Returning the buy-ins pays no deal, which is not what they have just agreed to.
        words = gettext(
            "The table's state cannot be read or stored, so it is set aside. Open it again to return its buy-ins."
        )
        raise ValidationError(words) from None
    return True


@transaction.atomic
def try_to_pay(staff: User, table_id: str, *, reason: str) -> None:
    try:
        if quarantine.try_to_pay(table_id):
            StaffAction.objects.create(staff=staff, kind=Kind.STOP, table=table_id, detail="Tried again", reason=reason)
    except Refusal:
        raise ValidationError(gettext("The table's fault is still there. The server's log says more.")) from None


@transaction.atomic
def return_buy_ins(staff: User, table_id: str, *, reason: str) -> None:
    if quarantine.return_buy_ins(table_id):
        StaffAction.objects.create(
            staff=staff, kind=Kind.STOP, table=table_id, detail="Buy-ins returned", reason=reason
        )


@transaction.atomic
def schedule_tournament(staff: User, replacing: Gathering | None = None, **details: Any) -> Gathering:
    try:
        made = gatherings.reschedule(replacing.pk, **details) if replacing else gatherings.schedule(**details)
    except Refusal as refusal:
        raise ValidationError(str(refusals.describe(refusal)["message"])) from None
    clashing = Q(starts_at=made.starts_at) | (~Q(repeats="") if made.repeats else Q())
    twins = Gathering.objects.filter(clashing, by_staff=True, search_text=made.search_text)
    if twins.exclude(pk=made.pk).exclude(status=ENDED).exists():
        raise ValidationError(gettext("That tournament is scheduled already. To change it, open it from the list."))
    kind = Kind.RESCHEDULE if replacing else Kind.SCHEDULE
    StaffAction.objects.create(staff=staff, kind=kind, gathering=made.pk, detail=made.repeats)
    return made


@transaction.atomic
def end_gathering(staff: User, gathering_id: str, *, reason: str) -> None:
    if gatherings.end_as_staff(gathering_id):
        StaffAction.objects.create(staff=staff, kind=Kind.END, gathering=gathering_id, reason=reason)


@transaction.atomic
def name_host(staff: User, gathering_id: str, *, member: Member | None, reason: str) -> None:
    try:
        hosts.name_as_staff(gathering_id, member.pk if member else None)
    except Refusal as refusal:
        raise ValidationError(str(refusals.describe(refusal)["message"])) from None
    player = member.user if member else None
    StaffAction.objects.create(staff=staff, kind=Kind.HOST, gathering=gathering_id, player=player, reason=reason)


@transaction.atomic
def change_site(staff: User, kind: Kind, *, detail: str = "", **fields: Any) -> None:
    site_info.change(**fields)
    StaffAction.objects.create(staff=staff, kind=kind, detail=detail)


def note_export(staff: User, *, detail: str, player: User | None = None) -> None:
    StaffAction.objects.create(staff=staff, kind=Kind.EXPORT, player=player, detail=detail)


def _move(staff: User, player: User, kind: Transfer.Kind, *, key: str, amount: int, reason: str) -> Transfer:
    if player.wallet is None:
        raise ValidationError(gettext("A guest has no wallet."))
    if player == staff:
        raise ValidationError(gettext("You cannot adjust your own balance. Ask another member of staff."))
    held(player)
    source, target = (ledger.mint(), player.wallet) if amount > 0 else (player.wallet, ledger.mint())
    try:
        made = ledger.transfer(
            key=key, kind=kind, source=source, target=target, amount=abs(amount), staff_id=staff.pk, reason=reason
        )
    except ledger.Overdraft as short:
        raise overdraft(player, balance=-amount - short.missing, taken=-amount) from None
    except ledger.KeyReused:
        raise ValidationError(
            gettext("That confirmation was used for another adjustment. Review this one again.")
        ) from None
    line = {
        "staff": staff,
        "kind": Kind.ADJUST if kind == Transfer.Kind.ADJUSTMENT else Kind.REVERSE,
        "player": player,
        "detail": f"{amount:+,}".replace("-", "−"),
        "reason": reason,
    }
    StaffAction.objects.get_or_create(transfer=made, defaults=line)
    return made


def held(player: User) -> User:
    """The row as it is now, locked against a deletion that would otherwise be half undone."""
    current = User.objects.select_for_update(no_key=True).filter(pk=player.pk, deleted_at=None).first()
    if current is None:
        raise ValidationError(gettext("This account was deleted, and that cannot be undone."))
    return current
