"""Reading and changing what staff say of the site."""

from contextlib import suppress
from typing import Any

from django.core.cache import caches
from django.db import Error, transaction
from django.db.models import F
from django.utils.translation import get_language

from .models import SiteInfo

KEY = "site_info"
KEPT_SECONDS = 2


def read() -> SiteInfo:
    return SiteInfo.objects.filter(pk=1).first() or SiteInfo(pk=1)


def current(*, may_query: bool = True) -> SiteInfo:
    """Every page asks, so it may be a little old. An error page must not wait for the database."""
    info: SiteInfo | None = caches["process"].get(KEY)
    if info is None and may_query:
        with suppress(Error):
            caches["process"].set(KEY, info := read(), KEPT_SECONDS)
    return info or SiteInfo(pk=1)


@transaction.atomic
def change(**fields: Any) -> None:
    SiteInfo.objects.get_or_create(pk=1)
    SiteInfo.objects.update(version=F("version") + 1, **fields)
    caches["process"].delete(KEY)


def note(**fields: Any) -> None:
    """For what no open page shows."""
    if any(getattr(read(), name) != value for name, value in fields.items()):
        SiteInfo.objects.update_or_create(pk=1, defaults=fields)


def in_readers_language(english: str, vietnamese: str) -> str:
    return (vietnamese or english) if get_language() == "vi" else (english or vietnamese)
