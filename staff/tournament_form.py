"""The form on which staff schedule a tournament."""

from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.forms import model_to_dict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gatherings.models import MOST_ROUNDS, Arrangement, Gathering
from gatherings.web.labels import SEATINGS
from tables.engine.games import GAMES, game_of
from tables.engine.session import TURN_SECONDS, lengths, new_terms
from tables.engine.terms import SIZES
from tables.web.labels import GAME_NAMES

HOME = "Asia/Ho_Chi_Minh"
REPEATS = {"": _("Once"), "daily": _("Daily"), "weekly": _("Weekly")}
BOTS = {
    "": _("No bots"),
    "easy": _("Easy bots fill in"),
    "normal": _("Normal bots fill in"),
    "expert": _("Expert bots fill in"),
}


def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones()) if "/" in zone or zone == "UTC"]


class TournamentForm(forms.Form):
    name = forms.CharField(label=_("Name"))
    starts_at = forms.DateTimeField(label=_("Starts"), widget=forms.DateTimeInput({"type": "datetime-local"}))
    zone = forms.ChoiceField(label=_("In the time zone"), choices=_zones, initial=HOME)
    repeats = forms.ChoiceField(label=_("Repeats"), required=False, choices=REPEATS)
    rounds = forms.IntegerField(label=_("Rounds"), min_value=1, max_value=MOST_ROUNDS, initial=5)
    game = forms.ChoiceField(label=_("Game"), choices=GAME_NAMES, initial="places")
    size = forms.TypedChoiceField(label=_("Seats"), coerce=int, choices={size: size for size in SIZES})
    length = forms.IntegerField(
        label=_("Length"),
        required=False,
        min_value=1,
        help_text=_("Deals a round, or wins. Blank for the game's usual."),
    )
    turn_seconds = forms.IntegerField(
        label=_("Seconds a turn"),
        required=False,
        min_value=TURN_SECONDS[0],
        max_value=TURN_SECONDS[-1],
        help_text=_("Blank for the site's own."),
    )
    seating = forms.ChoiceField(label=_("When the numbers do not fit the tables"), choices=SEATINGS)
    bots = forms.ChoiceField(label=_("Bots"), required=False, choices=BOTS)

    @staticmethod
    def showing(gathering: Gathering) -> dict[str, Any]:
        terms = gathering.arrangement.terms
        game = game_of(gathering.rules, terms.scoring)
        return model_to_dict(gathering, ["name", "zone", "repeats", "rounds", "seating", "bots"]) | {
            "starts_at": f"{gathering.planned_start:%Y-%m-%dT%H:%M}",
            "game": game.name,
            **{name: getattr(terms, name) for name in ("size", "length", "turn_seconds")},
        }

    def clean_length(self) -> int | None:
        length: int | None = self.cleaned_data["length"]
        game = GAMES.get(self.cleaned_data.get("game", ""))
        if game and length and length > (most := lengths(game.scoring)[-1]):
            raise forms.ValidationError(gettext("In this game it is at most %(most)s.") % {"most": most})
        return length

    def details(self) -> dict[str, Any]:
        """As `gatherings.services.schedule` takes them."""
        given = self.cleaned_data
        game = GAMES[given["game"]]
        terms = new_terms(game.scoring, given["size"], length=given["length"], turn_seconds=given["turn_seconds"])
        return {name: given[name] for name in ("name", "zone", "repeats")} | {
            "arrangement": Arrangement(game.rules, terms, given["seating"], given["bots"] or None, given["rounds"]),
            "starts_at": given["starts_at"].replace(tzinfo=ZoneInfo(given["zone"])),
        }
