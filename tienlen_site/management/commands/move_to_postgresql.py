from typing import Any

from django.core.management import BaseCommand, CommandParser

from tienlen_site.maintenance import move_to_postgresql


class Command(BaseCommand):
    help = "Copy a stopped site, whole, from the embedded database to an empty PostgreSQL one, and audit the copy."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", metavar="URL", help="postgres://user:password@host:5432/name")

    def handle(self, **options: Any) -> None:
        move_to_postgresql.move(options["url"], self.stdout.write)
        self.stdout.write(
            "The books are right. Set DATABASE_URL to that URL, keep the data folder, and start the site."
        )
