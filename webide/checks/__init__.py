"""Judges a file by machine: does it parse, does it render."""
