from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tienlen_site", "0007_hosts_in_the_log"),
    ]

    operations = [
        migrations.AlterField(
            model_name="staffaction",
            name="kind",
            field=models.CharField(
                choices=[
                    ("adjust", "Adjusted a balance"),
                    ("reverse", "Reversed an adjustment"),
                    ("suspend", "Suspended a player"),
                    ("restore", "Restored a player"),
                    ("stop", "Stopped a table"),
                    ("role", "Changed a role"),
                    ("reset_link", "Made a reset link"),
                    ("export", "Exported"),
                    ("schedule", "Scheduled a tournament"),
                    ("reschedule", "Changed a tournament"),
                    ("end", "Ended a gathering"),
                    ("host", "Opened a gathering's door, or named its host"),
                    ("mute", "Muted a player"),
                    ("unmute", "Lifted a mute"),
                    ("rename", "Took a name away"),
                    ("off_boards", "Took a player off the boards"),
                    ("on_boards", "Put a player back on the boards"),
                    ("dismiss", "Dismissed a report"),
                    ("site", "Changed the site's details"),
                    ("announce", "Changed the announcement"),
                ],
                max_length=12,
            ),
        ),
    ]
