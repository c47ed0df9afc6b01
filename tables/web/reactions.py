"""The lines of chat that take one tap, by the name of their drawing."""

from django.utils.translation import gettext_noop

REACTIONS = {
    "hello": gettext_noop("Hello!"),
    "luck": gettext_noop("Good luck!"),
    "praise": gettext_noop("Well played!"),
    "laugh": gettext_noop("Ha ha!"),
    "ouch": gettext_noop("Ouch!"),
    "again": gettext_noop("One more?"),
    "thanks": gettext_noop("Thanks!"),
}
