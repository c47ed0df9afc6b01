from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.core.exceptions import ValidationError
from django.core.management import CommandError

from accounts.models import User
from tienlen_site.runtime import site


class Command(createsuperuser.Command):
    help = "Make a staff account that may do everything. Its email address counts as confirmed."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        site.migrate()
        try:
            super().handle(*args, **options)
        except EOFError:
            raise CommandError("No account was made.") from None

    def get_input_data(self, field: Any, message: str, default: Any = None) -> Any:
        """None has the question asked again."""
        typed = super().get_input_data(field, message, default)
        try:
            if field.name == "email" and typed:
                User.objects.refuse_if_in_use(typed)
        except ValidationError as error:
            self.stderr.write(f"Error: {error.message}")
            return None
        return typed
