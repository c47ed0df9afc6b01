from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor

from tienlen_site.maintenance import audit, restores


class Command(BaseCommand):
    help = "Check the books. Exits 0 when they are right; otherwise names each fault and exits 1."

    def handle(self, **options: Any) -> None:
        count = 0
        try:
            restores.refuse_a_mixture(MigrationExecutor(connection))
            for fault in audit.faults():
                self.stdout.write(fault)
                count += 1
        except Error as error:
            raise CommandError(f"The books cannot be read. Has `serve` run here yet? ({error})", returncode=2) from None
        if count:
            raise CommandError(f"The books are wrong. Faults: {count}.")
        self.stdout.write("The books are right.")
