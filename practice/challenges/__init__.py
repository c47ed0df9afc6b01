"""The same cards for everyone: the daily deals, and challenges between friends."""
