"""The message that people are shown for each refusal."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from plumbing.refusal import Refusal

from .labels import chips

SUIT_SIGNS = {"S": "♠", "C": "♣", "D": "♦", "H": "♥"}
# With a context, as the North has its own word for clubs.
SUITS_TO_FOLLOW = {
    "S": pgettext_lazy("suit to follow", "spades"),
    "C": pgettext_lazy("suit to follow", "clubs"),
    "D": pgettext_lazy("suit to follow", "diamonds"),
    "H": pgettext_lazy("suit to follow", "hearts"),
    "SC": pgettext_lazy("suit to follow", "a black pair"),
    "DH": pgettext_lazy("suit to follow", "a red pair"),
}

# By code, or by a refusal's `why` where one code has several causes.
MESSAGES = {
    "bad_request": _("The request is not valid."),
    "not_found": _("There is nothing at this address. Check the link."),
    "method_not_allowed": _("This address does not take that method."),
    "csrf_failed": _("This page has expired. Reload it and try again."),
    "unknown_origin": _(
        "The site does not know this address as its own. Whoever runs it must set TIENLEN_URL to the address."
    ),
    "too_large": _("The request is too large."),
    "no_expert": _("The expert bot is not ready, and no other plays for chips. Try again in a moment."),
    "login_required": _("Sign in, or play as a guest, first."),
    "account_required": _("This needs an account. Sign up to get your chips."),
    "insufficient_balance": _("You need %(missing)s more chips for this buy-in."),
    "already_seated": _("You are already at another table. Go back to it, or leave it first."),
    "table_full": _("This table has no free seat. You can watch, or choose another."),
    "seats_held": _("The free seats are held for a few seconds, for the players of the last session."),
    "not_seated": _("You have no seat at this table."),
    "rate_limited": _("That was too fast. Wait a moment and try again."),
    "too_many_sockets": _("You have too many tables open. Close some tabs."),
    "unavailable": _("The server could not store that just now. Try again in a moment."),
    "busy": _("The site is very busy. Try again in a few seconds."),
    "set_aside": _("This table has a fault and cannot go on. Staff are told, and will return any buy-in."),
    "no_paid_bots": _("Bots do not play for chips on this site. Wait for people, or invite a friend."),
    "others_wait": _("Other people are waiting here. To play with friends, make a new table."),
    "still_playing": _("A rematch can start once this session is over."),
    "no_hints": _("Hints are only for free tables that are not rated, and not for challenges."),
    "no_refill": _("A refill is for players with fewer than 7,000 chips, once in 24 hours."),
    "bad_scoring": _("These rules do not have that scoring."),
    "bad_length": _("Only a free private table may choose its length: 1 to 5 wins, or 1 to 12 deals for points."),
    "bad_turn_seconds": _("Only a private table may choose its turn_seconds, from 5 to 300."),
    "bad_house": _("Only a private table may choose its house rules, and only those that its game has."),
    "bad_timed": _("Only a free private table may do without a turn clock."),
    "not_silent": _("A seat can be handed to a bot only at a table with no clock, after a minute of its turn."),
    "sealed": _("These cards are shown only to those who have played them to the end."),
    "challenge_is_played": _("You have had your turn at these cards."),
    "bad_hosted": _("Only a private table can be hosted."),
    "removed": _("The host has removed you from this table."),
    "cannot_sit": _("You cannot sit at this table. Choose another."),
    "unblock_first": _("You have blocked this player. Unblock them first."),
    "no_removal": _("Only the host can remove another player, before the table starts."),
    "no_such_seat": _("This table has no such seat."),
    "only_the_host": _("Only the host can call bots to this table."),
    "no_pause": _("Only the last player present, or a private table's host, can pause or resume a free table."),
    "not_alone": _("Only a lone player can change the pace."),
    "not_a_guest": _("Only guests have nicknames. Your account has its own name."),
    "sign_up_first": _("This needs an account. Sign up first."),
    "bad_token": _("That token does not work. It may have been revoked."),
    "not_for_programs": _("A program may not do that."),
    "programs_play_free": _("A program sits only at free tables that it makes, or joins by id."),
    "too_many_programs": _("You have five programs, which is the most. Revoke one first."),
    "no_such_player": _("No player has that name."),
    "not_yourself": _("That is you."),
    "too_many_follows": _("You follow 200 players, which is the most."),
    "too_many_blocks": _("You have blocked 1,000 players, which is the most."),
    "follow_first": _("You can invite only players whom you follow."),
    "nowhere_to_invite": _(
        "You can invite people to a table at which you are waiting, or to a gathering that you are in."
    ),
    "suspended": _("Staff have suspended this account. Its chips are kept. Ask whoever runs this site."),
    "muted": _("Staff have muted you until %(until)s UTC: %(reason)s"),
    "paused": _("The table is paused."),
    "bad_message": _("That message was not understood."),
    "bad_line": _("Write something, in at most 200 characters."),
    "stale_turn": _("That turn is already over."),
    "not_your_turn": _("It is not your turn."),
    "not_in_hand": _("You do not hold those cards."),
    "not_a_combo": _("Those cards are not a combo."),
    "mixed_pair": _("A pair must be of one colour, unless it is of 2s."),
    "mixed_straight": _("A straight must be all of one suit."),
    "must_open": _("The first play must include 3♠."),
    "must_open_with": _("The first play must include %(card)s."),
    "does_not_beat": _("That does not beat the cards on the table."),
    "follow_or_two": _("Follow with %(suits)s, or play a 2."),
    "follow_or_twos": _("Follow with %(suits)s, or play as many 2s."),
    "follow_in_a_run": _("Follow with a straight in %(suits)s."),
    "follow_in_one_suit": _("Only a straight of one suit beats a straight of one suit."),
    "twos_last": _("You cannot finish on a 2, and that would leave you nothing but 2s."),
    "line_is_over": _("It was over before the last of those moves."),
    "too_deep": _("This ending has too many turns to solve at once."),
    "must_lead": _("You lead, so you cannot pass."),
}


def refuses(*codes: str) -> dict[str, Any]:
    """A route's `openapi_extra`: its refusals, beyond those that `tienlen_site.api_docs` gives every route."""
    return {"x-refusals": codes}


def describe(refusal: Refusal) -> dict[str, int | str]:
    """The code, the message in the active language, and the refusal's own fields."""
    details = refusal.details
    spelt = {"missing": chips(int(details.get("missing", 0))), "card": card_sign(str(details.get("card", "3S")))}
    spelt |= {"reason": str(details.get("reason")), "until": str(details.get("until"))[:16].replace("T", " ")}
    spelt["suits"] = _suits_in_words(str(details.get("suits", "")))
    return {"code": refusal.code, "message": str(MESSAGES[str(details.get("why", refusal.code))]) % spelt, **details}


def card_sign(card: str) -> str:
    return card[0].replace("T", "10") + SUIT_SIGNS[card[1]]


def _suits_in_words(suits: str) -> str:
    return str(SUITS_TO_FOLLOW.get(suits) or " ".join(SUIT_SIGNS[suit] for suit in suits))
