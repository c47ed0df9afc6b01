from typing import Any

from django.conf import settings
from django.db import migrations


def keep_the_clock(apps: Any, editor: Any) -> None:
    """Earlier releases did not store it, so today's is the best that is known."""
    editor.execute(
        "UPDATE tables_table SET state = SUBSTR(state, 1, LENGTH(state) - 1) || %s"
        " WHERE status IN ('finished', 'settled') AND state LIKE %s",
        [f',"sites_turn_ms":{settings.TIENLEN_PACE_MS[0]}}}', "{%}"],
    )


class Migration(migrations.Migration):
    dependencies = [("tables", "0015_seats_seen")]

    operations = [migrations.RunPython(keep_the_clock, migrations.RunPython.noop)]
