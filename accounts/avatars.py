"""The pictures that stand for players. Each name is a file in static/accounts/avatars/."""

from django.utils.translation import pgettext_lazy

NAMES = {
    "rat": pgettext_lazy("zodiac", "Rat"),
    "buffalo": pgettext_lazy("zodiac", "Buffalo"),
    "tiger": pgettext_lazy("zodiac", "Tiger"),
    "cat": pgettext_lazy("zodiac", "Cat"),
    "dragon": pgettext_lazy("zodiac", "Dragon"),
    "snake": pgettext_lazy("zodiac", "Snake"),
    "horse": pgettext_lazy("zodiac", "Horse"),
    "goat": pgettext_lazy("zodiac", "Goat"),
    "monkey": pgettext_lazy("zodiac", "Monkey"),
    "rooster": pgettext_lazy("zodiac", "Rooster"),
    "dog": pgettext_lazy("zodiac", "Dog"),
    "pig": pgettext_lazy("zodiac", "Pig"),
}
OF_BOTS = ("mai", "lan", "cuc", "truc")  # the plants of the four seasons, by seat
_IN_ORDER = tuple(NAMES)


def given_to(user_id: int) -> str:
    """For someone who has not chosen."""
    return _IN_ORDER[user_id % len(_IN_ORDER)]
