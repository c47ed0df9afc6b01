from typing import Any

from django.core.management import BaseCommand

from tienlen_site.maintenance import demo
from tienlen_site.runtime import site


class Command(BaseCommand):
    help = "Fill a site that has no players with made-up ones and a month of sessions."

    def handle(self, **options: Any) -> None:
        site.migrate()
        players, sessions = demo.fill()
        self.stdout.write(f"Made {players} players, who cannot sign in, and played {sessions} sessions.")
        self.stdout.write("To see them, run `createsuperuser`, start the site and open /admin/.")
