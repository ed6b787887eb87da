"""Fits a conversation into the window. Pure: it is handed a token counter."""
