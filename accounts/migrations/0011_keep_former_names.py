import unicodedata
from typing import Any

from django.db import migrations


def keep(apps: Any, editor: Any) -> None:
    """Only a name's key was stored, which is the name in lower case."""
    users, former = (apps.get_model("accounts", name).objects for name in ("User", "FormerName"))
    alias = editor.connection.alias
    for user, key in users.using(alias).exclude(former_name_key="").values_list("pk", "former_name_key"):
        plain = "".join(letter for letter in key if not unicodedata.combining(letter)).replace("đ", "d")
        former.using(alias).create(user_id=user, name=unicodedata.normalize("NFC", key), key=key, plain=plain)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0010_former_names")]

    operations = [migrations.RunPython(keep, migrations.RunPython.noop)]
