from django.db import migrations

# Until now a session went to three wins, and each deal's winner took a stake from every other seat.
WON = "UPDATE tables_seat SET won = TRUE WHERE wins = 3"
NET_PAYMENTS = """
    INSERT INTO tables_netpayment (table_id, payer, payee, chips)
    SELECT payer.table_id, payer.number, payee.number, played.stake * (payee.wins - payer.wins)
    FROM tables_seat payer
        JOIN tables_seat payee ON payee.table_id = payer.table_id AND payee.wins > payer.wins
        JOIN tables_table played ON played.id = payer.table_id AND played.stake > 0
"""


class Migration(migrations.Migration):
    dependencies = [("tables", "0006_terms_and_payments")]

    operations = [migrations.RunSQL([WON, NET_PAYMENTS], ["DELETE FROM tables_netpayment"])]
