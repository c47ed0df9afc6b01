"""Triggers against changing a transfer. SQLite drops them whenever a migration rebuilds the table."""

from typing import Any

from django.db import migrations

REFUSAL = "a transfer cannot be changed or deleted"

GUARD = {
    "sqlite": [
        f"CREATE TRIGGER transfer_no_{event} BEFORE {event} ON ledger_transfer"
        f" BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
        for event in ("update", "delete")
    ]
    + [
        # INSERT OR REPLACE would delete a row without firing the trigger above.
        "CREATE TRIGGER transfer_no_replace BEFORE INSERT ON ledger_transfer"
        " WHEN EXISTS (SELECT 1 FROM ledger_transfer WHERE id = NEW.id)"
        " OR EXISTS (SELECT 1 FROM ledger_transfer WHERE key = NEW.key)"
        f" BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
    ],
    "postgresql": [
        "CREATE FUNCTION ledger_refuse() RETURNS trigger LANGUAGE plpgsql AS"
        f" $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$",
        "CREATE TRIGGER transfer_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger_transfer"
        " FOR EACH STATEMENT EXECUTE FUNCTION ledger_refuse()",
    ],
}
UNGUARD = {
    "sqlite": [f"DROP TRIGGER transfer_no_{event}" for event in ("update", "delete", "replace")],
    "postgresql": ["DROP FUNCTION ledger_refuse CASCADE"],
}


def guard(apps: Any, editor: Any) -> None:
    for statement in GUARD[editor.connection.vendor]:
        editor.execute(statement)


def unguard(apps: Any, editor: Any) -> None:
    for statement in UNGUARD[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]
    operations = [migrations.RunPython(guard, unguard)]
