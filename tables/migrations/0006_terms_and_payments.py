import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0002_transfers_are_immutable"),
        ("tables", "0005_tables_set_aside"),
    ]

    operations = [
        migrations.CreateModel(
            name="NetPayment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("payer", models.SmallIntegerField()),
                ("payee", models.SmallIntegerField()),
                ("chips", models.IntegerField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RemoveIndex(
            model_name="table",
            name="tables_by_end",
        ),
        migrations.AddField(
            model_name="seat",
            name="won",
            field=models.BooleanField(default=False, help_text="The session."),
        ),
        migrations.AddField(
            model_name="table",
            name="buy_in_stakes",
            field=models.SmallIntegerField(default=7),
        ),
        migrations.AddIndex(
            model_name="table",
            index=models.Index(fields=["ended_at", "stake", "buy_in_stakes"], name="tables_by_end"),
        ),
        migrations.AddField(
            model_name="netpayment",
            name="table",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
            ),
        ),
        migrations.AddConstraint(
            model_name="netpayment",
            constraint=models.UniqueConstraint(fields=("table", "payer", "payee"), name="one_net_payment_a_pair"),
        ),
    ]
