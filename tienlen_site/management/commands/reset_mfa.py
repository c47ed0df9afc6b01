from typing import Any

from allauth.mfa.models import Authenticator
from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.models import User
from tienlen_site.runtime import site


class Command(BaseCommand):
    help = "Turn two-step sign-in off for someone who has lost both their app and their recovery codes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, **options: Any) -> None:
        site.migrate()
        if (user := User.objects.named(options["name"]).first()) is None:
            raise CommandError(f"Nobody is named {options['name']}.")
        Authenticator.objects.filter(user=user).delete()
        self.stdout.write(f"{user.username} can now sign in with their password alone, and set it up again.")
