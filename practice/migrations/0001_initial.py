import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import plumbing.dates


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0012_no_former_name_key"),
        ("tables", "0017_no_chat_reports"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="PlayerRating",
            fields=[
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                ("attempts", models.IntegerField(default=0, help_text="Those that were rated.")),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="PuzzleRating",
            fields=[
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                ("attempts", models.IntegerField(default=0, help_text="Those that were rated.")),
                ("puzzle", models.CharField(max_length=8, primary_key=True, serialize=False)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                ("id", models.CharField(max_length=10, primary_key=True, serialize=False)),
                ("rules", models.CharField(max_length=20)),
                ("scoring", models.CharField(max_length=10)),
                ("secret", models.BinaryField(help_text="From which its cards and its bots' seeds follow.")),
                ("date", models.DateField(help_text="Of a daily one.", null=True)),
                ("language", models.CharField(help_text="Its maker's, for a link's preview.", max_length=10)),
                ("par", models.SmallIntegerField(null=True)),
                ("par_deals", models.JSONField(help_text="The records of the expert's session.", null=True)),
                (
                    "par_due_at",
                    models.BigIntegerField(help_text="When to send par's task, or send it again.", null=True),
                ),
                (
                    "maker",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("counts", models.BooleanField(help_text="For the board: a person began it on its own day.")),
                ("points", models.SmallIntegerField(help_text="Null until it has been played to the end.", null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("is_news", models.BooleanField(default=False, help_text="The challenge's maker has yet to see it.")),
                (
                    "challenge",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="practice.challenge",
                    ),
                ),
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="challenge_entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("puzzle", models.CharField(max_length=8)),
                (
                    "result",
                    models.CharField(help_text="`helped` is a hint or the solution, and is not rated.", max_length=10),
                ),
                ("points", models.IntegerField(help_text="The player's rating after it.")),
                ("change", models.IntegerField(default=0)),
                ("at", models.DateTimeField(default=plumbing.dates.now)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="puzzle_attempts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("user", "puzzle"), name="one_attempt_a_puzzle")],
            },
        ),
        migrations.AddIndex(
            model_name="challenge",
            index=models.Index(
                condition=models.Q(("par_due_at__isnull", False)), fields=["par_due_at"], name="pars_due"
            ),
        ),
        migrations.AddConstraint(
            model_name="challenge",
            constraint=models.UniqueConstraint(fields=("date", "rules", "scoring"), name="one_daily_a_game"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("counts", True)),
                fields=["challenge", "-points", "id", "user", "counts"],
                name="challenge_board",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(condition=models.Q(("is_news", True)), fields=["challenge"], name="challenge_news"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("user", "challenge"), name="one_entry_a_player"),
        ),
    ]
