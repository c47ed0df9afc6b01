"""What each gathering has played so far is its first evening."""

from typing import Any

from django.db import migrations
from django.db.models import Count, F, OuterRef, Subquery
from django.db.models.functions import Coalesce


def fill(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    apps.get_model("gatherings", "Member").objects.using(alias).update(total=F("score"))
    deals = apps.get_model("tables", "FinishedDeal").objects.filter(table=OuterRef("match"))

    def counted(some: Any) -> Coalesce:
        return Coalesce(Subquery(some.values("table").annotate(count=Count("pk")).values("count")), 0)

    settled = apps.get_model("gatherings", "Sitting").objects.using(alias).filter(points__isnull=False)
    settled.update(deals=counted(deals), wins=counted(deals.filter(winner=OuterRef("seat"))))


class Migration(migrations.Migration):
    dependencies = [("gatherings", "0007_evenings")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
