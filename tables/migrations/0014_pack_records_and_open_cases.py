from typing import Any

from django.db import migrations, transaction
from django.db.models import JSONField, Value

BATCH = 500


def pack_records(apps: Any, schema_editor: Any) -> None:
    """Writing a record packs it. Either form reads the same, so this may be interrupted."""
    deals, reached = apps.get_model("tables", "FinishedDeal").objects, 0
    while batch := list(deals.filter(pk__gt=reached).order_by("pk").only("record")[:BATCH]):
        with transaction.atomic():
            for deal in batch:
                deal.save(update_fields=["record"])
        reached = batch[-1].pk


def unpack_records(apps: Any, schema_editor: Any) -> None:
    deals = apps.get_model("tables", "FinishedDeal").objects
    for pk in list(deals.values_list("pk", flat=True)):
        deals.filter(pk=pk).update(record=Value(deals.get(pk=pk).record, JSONField()))


def open_cases(apps: Any, schema_editor: Any) -> None:
    cases, reports = (apps.get_model("accounts", name).objects for name in ("Case", "Report"))
    for old in apps.get_model("tables", "ChatReport").objects.select_related("line__author").order_by("pk"):
        line, name = old.line, old.line.author.username
        first = {
            "kind": "chat",
            "subject": line.author,
            "name": name,
            "place": line.table_id or line.topic,
            "lines": [{"name": name, "text": line.text, "at": line.at.isoformat(), "reported": True}],
            "opened_at": old.at,
        }
        case, _ = cases.get_or_create(key=f"chat {line.pk}", defaults=first)
        reports.create(case=case, reporter_id=old.reporter_id, at=old.at)


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("tables", "0013_language_and_packed_records"), ("accounts", "0007_reports_and_sanctions")]

    operations = [
        migrations.RunPython(pack_records, unpack_records),
        migrations.RunPython(open_cases, migrations.RunPython.noop, atomic=True),
    ]
