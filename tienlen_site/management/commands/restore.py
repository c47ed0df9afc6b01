from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from tienlen_site.maintenance import backups


class Command(BaseCommand):
    help = "Replace the database with a backup, and keep the old one. The site must be stopped."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--keep-nothing", action="store_true", help="keep no copy of the present database")

    def handle(self, **options: Any) -> None:
        if kept := backups.restore(options["file"].expanduser(), keep=not options["keep_nothing"]):
            self.stdout.write(f"The database that was here is now {kept}.")
        self.stdout.write(
            "Restored. Start the site, and its tables go on from where the backup left them. Players will be told."
        )
