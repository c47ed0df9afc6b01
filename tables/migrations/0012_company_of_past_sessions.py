from django.db import migrations

FILL = """
    UPDATE tables_seat SET
        public = NOT (SELECT private FROM tables_table WHERE id = tables_seat.table_id),
        with_people = EXISTS (
            SELECT 1 FROM tables_seat other
            WHERE other.table_id = tables_seat.table_id AND other.number <> tables_seat.number AND other.bot = ''
        )
    WHERE deals > 0
"""


class Migration(migrations.Migration):
    dependencies = [("tables", "0011_seats_for_profiles")]

    operations = [migrations.RunSQL(FILL, migrations.RunSQL.noop)]
