"""Leads a small model through file work, with one narrow prompt at a time."""
