"""Remembers loose ends, and comes back to them at the right time."""
