from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from tienlen_site.maintenance import backups


class Command(BaseCommand):
    help = "Copy the database to a file. Safe while people play."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")

    def handle(self, **options: Any) -> None:
        file = options["file"].expanduser()
        backups.back_up(file, overwrite=options["overwrite"])
        self.stdout.write(f"Backed up to {file} ({file.stat().st_size / 1e6:,.1f} MB).")
