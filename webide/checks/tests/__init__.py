"""The project's own tests, run on a candidate in the sandbox. One module for each framework."""
