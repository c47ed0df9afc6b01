from typing import Any

from django.db import migrations

from accounts import names


def outline_names(apps: Any, schema_editor: Any) -> None:
    users = list(apps.get_model("accounts", "User").objects.values_list("username", "pk"))
    with schema_editor.connection.cursor() as cursor:
        rows = [(names.outline(name), pk) for name, pk in users]
        cursor.executemany("UPDATE accounts_user SET name_outline = %s WHERE id = %s", rows)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_outbox_and_name_outlines")]

    operations = [migrations.RunPython(outline_names, migrations.RunPython.noop)]
