"""What other apps may listen for. Tables know nothing of them."""

from django.dispatch import Signal

# Sent once for each session, with its `state`, inside the transaction that settles it and after the payouts. What a
# receiver writes is kept or lost with them, so it must be quick. If it raises, the settlement is tried again, and
# after three tries the table is set aside.
table_settled = Signal()
