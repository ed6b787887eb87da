"""The `webide` command."""
