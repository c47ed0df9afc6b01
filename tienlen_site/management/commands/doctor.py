from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from tienlen_site.maintenance import doctor
from tienlen_site.settings import env


class Command(BaseCommand):
    help = "Try each thing that the site depends on, and say what to mend."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        faults = list(env.unknown())
        for warning in faults:
            self.stdout.write(f"MEND  settings: {warning}")
        for check in doctor.CHECKS:
            try:
                self.stdout.write(f"ok    {check.__name__}: {check()}")
            except doctor.Untried as why:
                self.stdout.write(f"note  {check.__name__}: {why}")
            except Error as error:
                self.stdout.write(f"note  {check.__name__}: Not tried, as it needs a working database. {error}")
            except CommandError as fault:
                faults.append(check.__name__)
                self.stdout.write(f"MEND  {check.__name__}: {' '.join(str(fault).split())}")
        if faults:
            raise CommandError(f"There {'is 1 thing' if len(faults) == 1 else f'are {len(faults)} things'} to mend.")
