"""`manage.py`, and `tienlen` once installed."""

import os
import sys
from importlib import import_module
from pathlib import Path

from plumbing.files import kept_for_its_owner

from .runtime.start_up import lasting_objects

SETTINGS = "tienlen_site.settings"


def main() -> None:
    with lasting_objects():
        _set_django_up()
    from django.conf import settings
    from django.core.management import execute_from_command_line

    with kept_for_its_owner(settings.TIENLEN_DATA_DIR):
        execute_from_command_line(sys.argv)


def _set_django_up() -> None:
    try:
        import django
    except ImportError:
        sys.exit(f"Run `make install`, then use .venv/bin/python {Path(sys.argv[0]).name}")
    from .config.environment import SettingError

    try:
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", SETTINGS))
    except SettingError as error:
        sys.exit(str(error))
    django.setup()
