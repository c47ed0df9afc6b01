from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("gatherings", "0005_guests_are_kept_longer"),
    ]

    operations = [
        migrations.AddField(
            model_name="gathering",
            name="time_of_day",
            field=models.TimeField(help_text="In `zone`. A change of clocks may move one start from it.", null=True),
        ),
    ]
