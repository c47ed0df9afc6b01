"""The form on which staff schedule a tournament."""

from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django import forms

from gatherings.models import MOST_ROUNDS, REPEAT_DAYS, Arrangement
from gatherings.web.words import SEATINGS
from tables.bots.levels import LEVELS
from tables.engine.games import GAMES
from tables.engine.session import TURN_SECONDS, lengths, new_terms
from tables.engine.terms import SIZES
from tables.web.words import GAME_NAMES

HOME = "Asia/Ho_Chi_Minh"


def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones()) if "/" in zone or zone == "UTC"]


class TournamentForm(forms.Form):
    name = forms.CharField()
    starts_at = forms.DateTimeField(label="Starts", widget=forms.DateTimeInput({"type": "datetime-local"}))
    zone = forms.ChoiceField(label="In the time zone", choices=_zones, initial=HOME)
    repeats = forms.ChoiceField(required=False, choices={"": "Once", **{each: each.title() for each in REPEAT_DAYS}})
    rounds = forms.IntegerField(min_value=1, max_value=MOST_ROUNDS, initial=5)
    game = forms.ChoiceField(choices=GAME_NAMES, initial="places")
    size = forms.TypedChoiceField(label="Seats", coerce=int, choices={size: size for size in SIZES})
    length = forms.IntegerField(
        required=False, min_value=1, help_text="Deals a round, or wins. Blank for the game's usual."
    )
    turn_seconds = forms.IntegerField(
        label="Seconds a turn",
        required=False,
        min_value=TURN_SECONDS[0],
        max_value=TURN_SECONDS[-1],
        help_text="Blank for the site's own.",
    )
    seating = forms.ChoiceField(choices=SEATINGS)
    bots = forms.ChoiceField(
        required=False, choices={"": "None", **{each: f"{each.title()} bots fill in" for each in LEVELS}}
    )

    def clean_length(self) -> int | None:
        length: int | None = self.cleaned_data["length"]
        game = GAMES.get(self.cleaned_data.get("game", ""))
        if game and length and length not in (allowed := lengths(game.scoring)):
            raise forms.ValidationError(f"In this game it is {allowed[0]} to {allowed[-1]}.")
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
