import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("gatherings", "0006_time_of_day"),
        ("tables", "0017_no_chat_reports"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RemoveConstraint(
            model_name="match",
            name="one_start_a_round",
        ),
        migrations.AddField(
            model_name="gathering",
            name="evening",
            field=models.IntegerField(default=1),
        ),
        migrations.AddField(
            model_name="gathering",
            name="paused_at",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="gathering",
            name="second_host",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="gatherings.member"
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="evening",
            field=models.IntegerField(default=1),
        ),
        migrations.AddField(
            model_name="member",
            name="total",
            field=models.IntegerField(default=0, help_text="Of all evenings. The fields below are this evening's."),
        ),
        migrations.AddField(
            model_name="sitting",
            name="chops",
            field=models.SmallIntegerField(
                help_text="In how many deals, as are the next two. Null until counted.", null=True
            ),
        ),
        migrations.AddField(
            model_name="sitting",
            name="deals",
            field=models.SmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="sitting",
            name="frozen",
            field=models.SmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="sitting",
            name="twos",
            field=models.SmallIntegerField(help_text="Was left with a 2.", null=True),
        ),
        migrations.AddField(
            model_name="sitting",
            name="wins",
            field=models.SmallIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="gathering",
            name="round",
            field=models.SmallIntegerField(default=0, help_text="The latest that was started this evening."),
        ),
        migrations.AddIndex(
            model_name="sitting",
            index=models.Index(
                condition=models.Q(("chops", None), ("points__isnull", False)), fields=["match"], name="to_tally"
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(
                fields=("gathering", "evening", "round", "number"), name="one_start_a_round"
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="gathering",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="claims",
                to="gatherings.gathering",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="gatherings.member"
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(fields=("gathering", "user"), name="one_claim_a_person"),
        ),
    ]
