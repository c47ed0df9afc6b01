from django.db.models import Case, Q, When
from django.db.models.functions import Length

from plumbing.refusal import Refusal

from . import names
from .models import User

FOUND = 30
LONGEST_SEARCH = 100


def with_profile(name: str) -> User:
    """By a name as it may be typed at sign-in."""
    found = User.objects.with_a_profile().select_related("owner").filter(name_key=names.key(name[:LONGEST_SEARCH]))
    if (user := found.first()) is None:
        raise Refusal("not_found", why="no_such_player")
    return user


def search(typed: str) -> list[User]:
    """Those whose name has each word, with or without accents: first any who begin with them, then the shortest."""
    plain = names.plain(typed[:LONGEST_SEARCH])
    if not plain:
        return []
    found = User.objects.with_a_profile().filter(*(Q(plain_name__contains=word) for word in plain.split()))
    closeness = Case(
        When(name_key=names.key(typed[:LONGEST_SEARCH]), then=0), When(plain_name__startswith=plain, then=1), default=2
    )
    return list(found.order_by(closeness, Length("plain_name"), "plain_name")[:FOUND])
