"""What other apps may listen for. Tables know nothing of them."""

from django.dispatch import Signal

# Sent once for each session, with its `state`, inside the transaction that settles it and after the payouts. What a
# receiver writes is kept or lost with them, so it must be quick. If it raises, the settlement is tried again, and
# after three tries the table is set aside.
table_settled = Signal()

# Sent with the `request`, the `table_id` and the `response`, a TemplateResponse that is not yet rendered. An app whose
# table it is may give it another template and more context.
table_page_opened = Signal()

# Sent with the `table_id` of a table whose cards are preset, and the id of a `user` who has no seat there. They may
# see its cards if any receiver answers True.
preset_table_asked_for = Signal()
