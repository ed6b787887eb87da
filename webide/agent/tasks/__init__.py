"""Locate, propose, verify, keep: how each narrow piece of writing is done."""
