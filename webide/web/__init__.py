"""The Flask apps: the IDE and, on its own origin, the preview."""
