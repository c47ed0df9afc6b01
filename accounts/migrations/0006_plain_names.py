from typing import Any

from django.db import migrations

from accounts import names


def fill_plain_names(apps: Any, schema_editor: Any) -> None:
    users = list(apps.get_model("accounts", "User").objects.values_list("username", "pk"))
    with schema_editor.connection.cursor() as cursor:
        rows = [(names.plain(name), pk) for name, pk in users]
        cursor.executemany("UPDATE accounts_user SET plain_name = %s WHERE id = %s", rows)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_programs_and_relations")]

    operations = [migrations.RunPython(fill_plain_names, migrations.RunPython.noop)]
