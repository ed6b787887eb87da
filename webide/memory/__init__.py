"""What a project knows that a window cannot hold: its decisions, its rules and its code."""
