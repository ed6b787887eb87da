"""The loop that turns a request into actions."""
