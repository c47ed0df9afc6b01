"""Finished deals, played again and judged."""
