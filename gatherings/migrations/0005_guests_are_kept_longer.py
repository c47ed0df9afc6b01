from typing import Any

from django.db import migrations


def keep_members(apps: Any, editor: Any) -> None:
    users, members = (apps.get_model(name).objects for name in ("accounts.User", "gatherings.Member"))
    guests = users.using(editor.connection.alias).filter(wallet=None, owner=None)
    guests.filter(pk__in=members.filter(user__isnull=False).values("user")).update(kept_longer=True)


class Migration(migrations.Migration):
    dependencies = [("gatherings", "0004_heirs"), ("accounts", "0008_confirmed_addresses_and_lasting_guests")]

    operations = [migrations.RunPython(keep_members, migrations.RunPython.noop)]
