"""The forms by which a player is muted, renamed, taken off the boards or suspended."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, reverse
from django.utils.translation import gettext

from accounts.auth.access import caller
from accounts.models import User
from staff import forms
from staff.dashboard.readonly import ROW, ReadOnlyAdmin
from staff.services import moderation

MODERATE = "accounts.moderate"


class SanctionsAdmin(ReadOnlyAdmin):
    """With `?case=ID`, each closes that report and leads back to the queue."""

    def more_urls(self) -> list[URLPattern]:
        return [
            *super().more_urls(),
            self.route(f"{ROW}/mute/", self.mute_view, "mute", needs=MODERATE),
            self.route(f"{ROW}/unmute/", self.unmute_view, "unmute", needs=MODERATE),
            self.route(f"{ROW}/rename/", self.rename_view, "rename", needs=MODERATE),
            self.route(f"{ROW}/off-boards/", self.off_boards_view, "offboards", needs=MODERATE),
            self.route(f"{ROW}/on-boards/", self.on_boards_view, "onboards", needs=MODERATE),
            self.route(f"{ROW}/suspend/", self.suspend_view, "suspend", needs="accounts.suspend_user"),
        ]

    def mute_view(self, request: HttpRequest, player: User) -> HttpResponse:
        effect = gettext("They can play, but cannot chat or invite anyone.")
        return self._ask(request, player, forms.MuteForm, moderation.mute, gettext("Mute"), effect)

    def unmute_view(self, request: HttpRequest, player: User) -> HttpResponse:
        lift = partial(moderation.mute, hours=0)
        return self._ask(
            request, player, forms.ReasonForm, lift, gettext("Lift the mute"), gettext("They can chat again at once.")
        )

    def rename_view(self, request: HttpRequest, player: User) -> HttpResponse:
        effect = gettext(
            "A plain name replaces theirs everywhere, until they choose another. They cannot have this one back."
        )
        return self._ask(
            request, player, forms.ShownReasonForm, moderation.take_name, gettext("Force a new name"), effect
        )

    def off_boards_view(self, request: HttpRequest, player: User) -> HttpResponse:
        act, effect = (
            partial(moderation.set_off_boards, off=True),
            gettext("They keep their ratings, and have no place."),
        )
        return self._ask(request, player, forms.ShownReasonForm, act, gettext("Take off the boards"), effect)

    def on_boards_view(self, request: HttpRequest, player: User) -> HttpResponse:
        act, effect = partial(moderation.set_off_boards, off=False), gettext("They have their places again at once.")
        return self._ask(request, player, forms.ReasonForm, act, gettext("Put back on the boards"), effect)

    def suspend_view(self, request: HttpRequest, player: User) -> HttpResponse:
        effect = gettext(
            "They are disconnected at once, and their browser can neither sign up nor play as a guest. They leave"
            " a table that has not started. At one that has, their seat plays on and is settled as usual. Their chips"
            " stay theirs."
        )
        return self._ask(
            request, player, forms.ShownReasonForm, moderation.suspend, gettext("Suspend"), effect, grave=True
        )

    def _ask(
        self,
        request: HttpRequest,
        player: User,
        form: type[Form],
        act: Callable[..., None],
        button: str,
        effect: str,
        **words: Any,
    ) -> HttpResponse:
        number = request.GET.get("case", "")
        case = (
            get_object_or_404(player.cases, pk=number if number.isdecimal() and len(number) < 18 else 0)
            if number
            else None
        )
        title = f"{button}: {player.username}"

        def do(**fields: Any) -> str:
            act(caller(request), player, case=case, **fields)
            return gettext("Done. %(title)s") % {"title": title}

        back = reverse("admin:accounts_case_changelist") if case else None
        return self.ask(
            request,
            player,
            form(request.POST or None),
            do,
            title=title,
            effect=effect,
            button=button,
            back=back,
            **words,
        )
