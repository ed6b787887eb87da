"""Running code that nobody has read: on a scratch copy, confined, and under caps."""
