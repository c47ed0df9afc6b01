from functools import reduce

from django.db.models import Case, Expression, F, TextField, Value, When
from django.db.models.functions import Length, Replace
from django.db.models.lookups import Contains

from plumbing.refusal import Refusal

from . import names
from .models import User

FOUND = 30
LONGEST_SEARCH = 100
MOST_WORDS = 6


def with_profile(name: str) -> User:
    """By a name as it may be typed at sign-in."""
    found = User.objects.with_a_profile().select_related("owner").filter(name_key=names.key(name[:LONGEST_SEARCH]))
    if (user := found.first()) is None:
        raise Refusal("not_found", why="no_such_player")
    return user


def holds(field: str, word: str) -> Contains:
    """Whether a field of plain text holds a word, however either is spaced: "leminh" is in "le minh"."""
    joined: F | Expression = F(field)
    for mark in names.PUNCTUATION:
        joined = Replace(joined, Value(mark), output_field=TextField())
    return Contains(joined, reduce(lambda text, mark: text.replace(mark, ""), names.PUNCTUATION, word) or word)


def search(typed: str) -> list[User]:
    """Those whose name has each word, with or without accents: first any who begin with them, then the shortest."""
    plain = names.plain(typed[:LONGEST_SEARCH])
    if not plain:
        return []
    found = User.objects.with_a_profile().filter(*(holds("plain_name", word) for word in plain.split()[:MOST_WORDS]))
    closeness = Case(
        When(name_key=names.key(typed[:LONGEST_SEARCH]), then=0), When(plain_name__startswith=plain, then=1), default=2
    )
    return list(found.order_by(closeness, Length("plain_name"), "plain_name")[:FOUND])
