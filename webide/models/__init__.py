"""Finds, downloads and imports model files."""
