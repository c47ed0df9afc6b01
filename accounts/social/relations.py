"""Following and blocking. Nobody is told of either."""

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import Relation, User
from plumbing.refusal import Refusal

FOLLOW, BLOCK = Relation.Kind.FOLLOW, Relation.Kind.BLOCK
MOST = {FOLLOW: 200, BLOCK: 1_000}


@transaction.atomic
def begin(user: User, other: User, kind: Relation.Kind) -> None:
    """A block replaces a follow. Only `end` lifts a block."""
    if user == other:
        raise Refusal("not_eligible", why="not_yourself")
    # Locked in order, against a deletion of either and a second count.
    both = User.objects.select_for_update(no_key=True).filter(pk__in=(user.pk, other.pk), deleted_at=None)
    if len(both.order_by("pk").values_list("pk")) < 2:
        raise Refusal("not_found")
    if kind == FOLLOW and between(user, other) == BLOCK:
        raise Refusal("not_eligible", why="unblock_first")
    if user.relations.filter(kind=kind).exclude(other=other).count() >= MOST[kind]:
        raise Refusal("not_eligible", why=f"too_many_{kind}s")
    Relation.objects.update_or_create(user=user, other=other, defaults={"kind": kind})


def end(user: User, other: User, kind: Relation.Kind) -> None:
    user.relations.filter(other=other, kind=kind).delete()


def forget(user: User) -> None:
    Relation.objects.filter(Q(user=user) | Q(other=user)).delete()


def between(user: User, other: User) -> str | None:
    return user.relations.filter(other=other).values_list("kind", flat=True).first()


def of_kind(user_id: int | None, kind: Relation.Kind) -> QuerySet[User]:
    """Those whom a user follows, or blocks."""
    return User.objects.filter(pk__in=Relation.objects.filter(user=user_id or 0, kind=kind).values("other"))


def blockers_of(user_id: int) -> list[int]:
    """Blocking a player also silences their programs."""
    blocked = Q(other=user_id) | Q(other__in=User.objects.filter(pk=user_id).values("owner"))
    return list(Relation.objects.filter(blocked, kind=BLOCK).values_list("user", flat=True))


def kept_apart_from(user: User) -> set[int]:
    """Those whom a user blocks, or is blocked by."""
    if not user.is_registered:
        return set()
    pairs = Relation.objects.filter(Q(user=user) | Q(other=user), kind=BLOCK).values_list("user", "other")
    return {each for pair in pairs for each in pair} - {user.pk}
