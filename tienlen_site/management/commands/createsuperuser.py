from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.core.management import CommandError

from tienlen_site.runtime import site


class Command(createsuperuser.Command):
    help = "Make a staff account that may do everything. Confirm its email address on the site, as any player does."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        site.migrate()
        try:
            super().handle(*args, **options)
        except EOFError:
            raise CommandError("No account was made.") from None
