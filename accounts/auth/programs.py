"""Programs' accounts, and their tokens."""

import hashlib
import secrets

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import Token, User
from plumbing import dates
from plumbing.refusal import Refusal

MOST_AN_OWNER = 5
PREFIX = "tienlen_"  # so that one which has leaked can be recognised


@transaction.atomic
def create(owner: User, name: str) -> tuple[User, str]:
    """The account and its token, which is not kept. Raises ValidationError for a name that it may not take."""
    if not User.objects.select_for_update(no_key=True).filter(pk=owner.pk, is_active=True).values_list("pk"):
        raise Refusal("login_required")
    if owned_by(owner).count() >= MOST_AN_OWNER:
        raise Refusal("not_eligible", why="too_many_programs")
    program = User(username=get_adapter().clean_username(name, program=True), owner=owner, last_seen=dates.now())
    program.set_unusable_password()
    try:
        program.save()
    except IntegrityError:
        raise ValidationError(_("That name is taken. Choose another.")) from None
    return program, new_token(program)


def new_token(program: User) -> str:
    """The old one stops working."""
    token = PREFIX + secrets.token_urlsafe(32)
    Token.objects.update_or_create(program=program, defaults={"digest": digest(token)})
    return token


def owned_by(owner: User) -> QuerySet[User]:
    return owner.programs.filter(deleted_at=None).order_by("pk")


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def working() -> QuerySet[Token]:
    return Token.objects.filter(program__is_active=True, program__owner__is_active=True)


def token_in(authorization: str) -> str | None:
    """None for a header of another scheme, such as a proxy's own."""
    scheme, _, token = authorization.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def signed_in_by(token: str) -> User:
    found = working().select_related("program").filter(digest=digest(token)).first()
    if found is None:
        raise Refusal("login_required", why="bad_token")
    return found.program
