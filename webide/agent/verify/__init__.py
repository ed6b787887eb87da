"""Judges a change by running it. A check is a module here, listed in `judging.CHECKS`."""
