import resource
from argparse import ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand, CommandParser

from tienlen_site.runtime import site
from tienlen_site.settings import env


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.strip().isdecimal() or not least <= int(text) <= most:
            raise ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return int(text)

    return parse


class Command(BaseCommand):
    help = "Migrate, then run the whole site: Redis, the web server and the worker."
    requires_system_checks = []  # they would load every page, and so delay the site's return after a crash
    runs_web = runs_worker = True

    def add_arguments(self, parser: CommandParser) -> None:
        if self.runs_web:
            parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in, and :: by IPv6 too")
            parser.add_argument("--port", type=whole_number(0, 65535), default=8000)
            parser.add_argument("--web", type=whole_number(1, 64), default=1, help="how many web processes")

    def handle(self, **options: Any) -> None:
        for warning in env.unknown():
            self.say(warning)
        # Each socket is an open file, and the usual allowance is 1,024, or 256 on a Mac.
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (10_240, most):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))
        web = site.Web(options["host"].strip("[]"), options["port"], options["web"]) if self.runs_web else None
        with suppress(KeyboardInterrupt):
            site.run(self.say, web=web, worker=self.runs_worker)

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
