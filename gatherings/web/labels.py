"""A gathering's refusals and arrangement, in a player's words."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gatherings.models import Arrangement
from gatherings.seating import ROTATE, SPLIT
from tables import timing
from tables.web import labels

REFUSALS = {
    "bad_gathering_name": _("Give the gathering a name of at most 60 characters."),
    "bad_starts_at": _("Choose a starting time between now and a year from now."),
    "public_needs_account": _("Only registered players can make a public gathering."),
    "too_many_public": _("You host three public gatherings already. End one first."),
    "gathering_full": _("This gathering has 64 members, which is the most."),
    "gathering_ended": _("The evening is over. The host can begin another."),
    "door_locked": _("The host has locked the door. Ask them to open it."),
    "invited_to_a_locked_door": _("The door is locked, so they could not join. The host must open it first."),
    "removed_from_gathering": _("The host has removed you from this gathering."),
    "no_programs": _("This gathering does not admit programs."),
    "not_a_member": _("Join the gathering first."),
    "no_such_member": _("That person is not in this gathering."),
    "not_the_host": _("Only the host can do that."),
    "host_stays": _("You cannot remove the host or yourself."),
    "has_started": _("The starting time cannot change once a round has been played."),
    "round_in_play": _("A round is being played. Wait until all its tables have finished."),
    "clock_starts_rounds": _("This gathering has a starting time, so its rounds start by themselves."),
    "too_few": _("A round needs two people, or one with bots, who are here, not resting and not at another table."),
    "host_already": _("That is the host already. Choose somebody else."),
    "evening_is_on": _("This evening has not ended yet."),
    "tournament_is_final": _("A tournament has only one evening. Make a new one."),
    "public_needs_a_clock": _("A public gathering needs a turn clock."),
    "no_round_to_pause": _("No round is being played."),
    "bad_seating": _("Each table needs at least two people, or one with bots, and no more than its seats."),
    "not_ready_to_sit": _("Somebody whom you seated is no longer ready to play. Look again."),
    "not_claimable": _("Only another guest's row can be claimed. A registered player gets theirs by signing in."),
    "host_is_here": _("The host's row can go only to somebody else, and only while the host is not here."),
    "played_together": _("Those two have played in the same round, so they are not one person."),
    "too_many_claims": _("Many people are waiting for the host's answer. Try again when they have had it."),
    "no_such_claim": _("That request has been answered or taken back."),
    "rounds_are_played": _("Choose more rounds than have been played."),
}
HONOURS = {
    "wins": _("Out first most often"),
    "chops": _("Most chops"),
    "best": _("Best session"),
    "frozen": _("Most often frozen"),
    "twos": _("Most often left with a 2"),
}
SEATINGS = {
    SPLIT: _("Everyone plays, at smaller tables if need be."),
    ROTATE: _("Only whole tables play, and the rest take turns."),
}


def in_words(arrangement: Arrangement) -> dict[str, str | list[str]]:
    rules, terms, seating, bots, _, programs = arrangement
    turn_ms = round(1000 * terms.turn_seconds) if terms.turn_seconds else timing.pace().turn
    seats = gettext("Bots fill the empty seats.") if bots else str(SEATINGS[seating])
    company = [seats, *[gettext("Programs may join.")] * programs]
    return {
        "game": labels.game_name(rules, terms.scoring),
        "terms": [*labels.terms_in_words(rules, terms, turn_ms=turn_ms), *company, gettext("No chips are at stake.")],
    }
