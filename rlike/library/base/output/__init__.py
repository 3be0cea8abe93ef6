"""Printing, formatting and summarising. The layouts themselves are in `rlike.display`."""
