from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("plumbing", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="siteinfo",
            name="backed_up_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="siteinfo",
            name="backup_failure",
            field=models.TextField(blank=True, default="", help_text="Why the latest try failed."),
        ),
    ]
