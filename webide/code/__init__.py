"""What language servers and formatters know of the project's code."""
