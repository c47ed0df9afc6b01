from typing import Any

from django.core.management import BaseCommand

from tienlen_site.maintenance import restores
from tienlen_site.runtime import site


class Command(BaseCommand):
    help = "After restoring by other means than `restore`: have the site tell players that their tables went back."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        site.migrate()
        restores.announce()
        self.stdout.write("Start the site. For a day, it will tell players to when it went back.")
