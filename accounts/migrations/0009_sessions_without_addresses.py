from typing import Any

from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations


def scrub(apps: Any, editor: Any) -> None:
    """Sessions held the name or address that was typed, which outlasted a deleted account."""
    sessions, store = apps.get_model("sessions", "Session").objects.using(editor.connection.alias), SessionStore()
    last = ""
    while rows := list(sessions.filter(pk__gt=last).order_by("pk")[:1000]):
        last = rows[-1].pk
        for row in rows:
            data = store.decode(row.session_data)
            found = [data.pop(key, None) for key in ("mail_awaited", "account_login")]
            for record in data.get("account_authentication_methods", ()):
                found += [record.pop(key, None) for key in ("username", "email", "uid")]
            if any(found):
                sessions.filter(pk=row.pk).update(session_data=store.encode(data))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0008_confirmed_addresses_and_lasting_guests"), ("sessions", "0001_initial")]

    operations = [migrations.RunPython(scrub, migrations.RunPython.noop)]
