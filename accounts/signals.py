"""What other apps may listen for."""

from django.dispatch import Signal

# Sent with the `guest` and the `account` that they have just signed in to. The guest can never come back.
guest_signed_in = Signal()
