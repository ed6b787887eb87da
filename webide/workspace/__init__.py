"""The project folder: paths, files, search and git."""
