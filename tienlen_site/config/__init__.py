"""What settings.py is made from."""
