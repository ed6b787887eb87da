"""Other programs: commands, jobs and terminals, and the sandbox for code that nobody has read."""
