from django.db import migrations


class Migration(migrations.Migration):
    """Every chat report is also an `accounts.Report`, whose case holds the lines."""

    dependencies = [("tables", "0016_clock_of_finished_sessions")]

    operations = [migrations.DeleteModel(name="ChatReport")]
